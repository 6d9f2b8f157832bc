"""The loop that plays a league's games and stores them. It keeps nothing in memory that a crash could lose."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from pathlib import Path

from croprl_league.errors import InputError, RunnerError
from croprl_league.hosting.play import notices
from croprl_league.hosting.play.jobs import Job, Planner
from croprl_league.hosting.play.pools import Attempt, WorkerPools
from croprl_league.hosting.storage import disk
from croprl_league.hosting.storage.database import League, is_disk_full
from croprl_league.league.executors.interface import ATTEMPTS, Executor

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_REST_SECONDS = 10.0  # after something went wrong


class Ladder:
    """The caller holds `sole_player`. Other threads may read `notice` and set `stop`."""

    def __init__(
        self, folder: Path, open_executor: Callable[[], Executor], open_spare: Callable[[int], Executor] | None = None
    ) -> None:
        self._folder, self._pools = folder, WorkerPools(open_executor, open_spare)
        self._resting: list[tuple[float, Job]] = []  # given up on until then, so that other games get their turn
        self._failing = False  # whether a job was given up on since the last game that worked
        self._notice: notices.Notice | None = None
        self.uploading: Callable[[], bool] = bool  # whether the site has uploads that it is yet to store
        self.stop = threading.Event()

    @property
    def notice(self) -> str:
        """Why play is paused, if it is."""
        notice = self._notice
        return notice.text if notice else ""

    def connect(self) -> None:
        self._pools.connect()

    def serve(self) -> None:
        """Play until `stop` is set. Whatever goes wrong pauses play, and is tried again."""
        with self._opened() as league:
            planner = None
            while not self.stop.is_set():
                try:
                    planner = planner or Planner(league, None, paced=True)
                    for _ in self._turn(league, planner, patient=True):
                        pass
                except Exception as error:
                    if is_disk_full(error):
                        self._tell(notices.low_disk("The disk is full."))
                    elif self._tell(notices.FAULT):
                        log.error("%s", error, exc_info=not isinstance(error, InputError | RunnerError))
                    self.stop.wait(_REST_SECONDS)

    def catch_up(self, ladder_games: int | None = None) -> Iterator[Job]:
        """Play all that is due, yielding each job once it is stored. Raises where `serve` would pause."""
        with self._opened() as league:
            planner = Planner(league, ladder_games, paced=False)
            while True:
                yield from self._turn(league, planner, patient=False)
                if not self._pools.attempts:
                    break
            if self.notice:
                raise RunnerError(self.notice)

    def close(self) -> None:
        self._pools.close()

    @contextlib.contextmanager
    def _opened(self) -> Iterator[League]:
        with League(self._folder) as league, contextlib.closing(self):
            league.db.execute("PRAGMA synchronous = NORMAL")  # a power cut may lose the last games, whole
            yield league

    def _turn(self, league: League, planner: Planner, patient: bool) -> Iterator[Job]:
        attempts = self._pools.attempts
        if running := [future for attempt in attempts for future in attempt.futures if not future.done()]:
            if not any(attempt.is_over for attempt in attempts):
                wait(running, _TICK_SECONDS, FIRST_COMPLETED)
        elif patient and not any(attempt.futures for attempt in attempts):
            self.stop.wait(_TICK_SECONDS)
        disk.prune(league)
        for attempt in [attempt for attempt in attempts if attempt.is_over]:
            if fault := next(filter(None, (future.exception() for future in attempt.futures)), None):
                self._note_fault(attempt, fault, patient)
            else:
                attempt.job.record([future.result() for future in attempt.futures])  # kept for later if this raises
                attempts.remove(attempt)
                self._failing = False
                yield attempt.job
        disk.prune(league)
        disk_problem = disk.disk_problem(league)
        if not disk_problem:
            self._resting = [(until, job) for until, job in self._resting if time.monotonic() < until]
            resting = [job for _, job in self._resting]
            planner.move_season_on([attempt.job for attempt in attempts] + resting, self.uploading)
            self._pools.fill(planner, resting)
        self._pools.start_waiting()
        if disk_problem:
            self._tell(notices.low_disk(disk_problem))
        else:
            self._tell(planner.obstacle or (notices.BROKEN_GAMES if self._failing else None))

    def _note_fault(self, attempt: Attempt, fault: BaseException, patient: bool) -> None:
        """The same table plays the same seed again, so nobody gains by a game that broke."""
        attempt.futures, attempt.faults = [], attempt.faults + 1
        if attempt.faults < ATTEMPTS:
            return
        message = f"A game of the bots with ids {sorted(set(attempt.job.bots))} failed {ATTEMPTS} times. {fault}"
        if not patient:
            raise RunnerError(message)
        log.warning("%s", message)
        self._pools.attempts.remove(attempt)
        self._resting.append((time.monotonic() + _REST_SECONDS, attempt.job))
        self._failing = True
        if not self._pools.attempts:
            self.close()  # to connect afresh, in case the cluster was restarted

    def _tell(self, notice: notices.Notice | None) -> bool:
        """Whether its cause is news."""
        news, self._notice = (notice and notice.cause) != (self._notice and self._notice.cause), notice
        if news:
            log.warning("%s", self.notice or "Play goes on.")
        return news
