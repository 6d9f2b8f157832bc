"""The loop that plays a league's games and stores them. It keeps nothing in memory that a crash could lose."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from pathlib import Path

import filelock

from croprl_league.errors import InputError, RunnerError
from croprl_league.hosting.play.jobs import VALIDATION, Job, Planner
from croprl_league.hosting.storage import disk
from croprl_league.hosting.storage.database import League, is_disk_full
from croprl_league.league.executors.interface import ATTEMPTS, Executor
from croprl_league.runner.results import Result

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.25
_REST_SECONDS = 10.0  # after something went wrong
_WAY_OUT = "Free some space or lower the replay_mb setting, and play goes on by itself."


class LadderBusy(InputError):
    pass


@contextlib.contextmanager
def sole_runner(folder: Path) -> Iterator[None]:
    """Only one process may play a league's games. The system frees the lock when that one ends, however it ends."""
    lock = filelock.FileLock(folder / "ladder.lock")
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise LadderBusy(f"Another `croprl league` process is playing the games of {folder} already.") from None
    try:
        yield
    finally:
        lock.release()


@dataclass
class _Attempt:
    job: Job
    futures: list[Future[Result]] = field(default_factory=list)  # empty while it waits to be tried again
    faults: int = 0


class Ladder:
    """The caller holds `sole_runner`. Other threads may read `notice` and set `stop`."""

    def __init__(self, folder: Path, open_executor: Callable[[], Executor]) -> None:
        self._folder, self._open_executor = folder, open_executor
        self._executor: Executor | None = None
        self._attempts: list[_Attempt] = []
        self._resting: list[tuple[float, Job]] = []  # given up on until then, so that other games get their turn
        self._failing = False  # whether a job was given up on since the last game that worked
        self.notice = ""  # why play is paused
        self.stop = threading.Event()

    def connect(self) -> Executor:
        self._executor = self._executor or self._open_executor()
        return self._executor

    def serve(self) -> None:
        """Play until `stop` is set. Whatever goes wrong pauses play, and is tried again."""
        with self._opened() as league:
            planner = Planner(league, None, paced=True)
            while not self.stop.is_set():
                try:
                    for _ in self._turn(league, planner, patient=True):
                        pass
                except Exception as error:
                    if is_disk_full(error):
                        self._tell(f"Play is paused: the disk is full. {_WAY_OUT}")
                    elif self._tell("Play is paused by a fault, and will be tried again. The server's log says more."):
                        log.error("%s", error, exc_info=not isinstance(error, InputError | RunnerError))
                    self.stop.wait(_REST_SECONDS)

    def catch_up(self, ladder_games: int | None = None) -> Iterator[Job]:
        """Play all that is due, yielding each job once it is stored. Raises where `serve` would pause."""
        with self._opened() as league:
            planner = Planner(league, ladder_games, paced=False)
            while True:
                yield from self._turn(league, planner, patient=False)
                if not self._attempts:
                    break
            if self.notice:
                raise RunnerError(self.notice.replace("play goes on by itself", "run it again"))

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor:
            executor.close()

    @contextlib.contextmanager
    def _opened(self) -> Iterator[League]:
        with League(self._folder) as league, contextlib.closing(self):
            league.db.execute("PRAGMA synchronous = NORMAL")  # a power cut may lose the last games, whole
            yield league

    def _turn(self, league: League, planner: Planner, patient: bool) -> Iterator[Job]:
        if running := [future for attempt in self._attempts for future in attempt.futures if not future.done()]:
            if not any(map(_is_over, self._attempts)):
                wait(running, _TICK_SECONDS, FIRST_COMPLETED)
        elif patient and not any(attempt.futures for attempt in self._attempts):
            self.stop.wait(_TICK_SECONDS)
        disk.prune(league)
        for attempt in filter(_is_over, list(self._attempts)):
            if fault := next(filter(None, (future.exception() for future in attempt.futures)), None):
                self._note_fault(attempt, fault, patient)
            else:
                attempt.job.record([future.result() for future in attempt.futures])  # kept for later if this raises
                self._attempts.remove(attempt)
                self._failing = False
                yield attempt.job
        disk.prune(league)
        disk_problem = disk.disk_problem(league)
        if not disk_problem:
            self._plan(planner)
        for attempt in self._attempts:
            if not attempt.futures:
                attempt.futures = [self.connect().play(match) for match in attempt.job.matches]
        if disk_problem or planner.obstacle:
            self._tell(f"Play is paused. {f'{disk_problem} {_WAY_OUT}' if disk_problem else planner.obstacle}")
        elif self._failing:
            self._tell("Games keep failing through no fault of the bots. They count for nothing, and are tried again.")
        else:
            self._tell("")

    def _plan(self, planner: Planner) -> None:
        """Validations and ranked games each have their own room, so neither can keep the other out."""
        self._resting = [(until, job) for until, job in self._resting if time.monotonic() < until]
        taken = [attempt.job for attempt in self._attempts] + [job for _, job in self._resting]
        planner.move_season_on(taken)
        workers = self.connect().workers
        validating = sum(attempt.job.kind == VALIDATION for attempt in self._attempts)
        ranked = sum(job.kind != VALIDATION for job in taken)
        for draw, room in (planner.validation, workers - validating), (planner.ranked, workers * 3 // 2 + 1 - ranked):
            while room > 0 and (job := draw(taken)):
                taken.append(job)
                self._attempts.append(_Attempt(job))
                room -= 1

    def _note_fault(self, attempt: _Attempt, fault: BaseException, patient: bool) -> None:
        """The same table plays the same seed again, so nobody gains by a game that broke."""
        attempt.futures, attempt.faults = [], attempt.faults + 1
        if attempt.faults < ATTEMPTS:
            return
        message = f"A game of the bots with ids {sorted(set(attempt.job.bots))} failed {ATTEMPTS} times. {fault}"
        if not patient:
            raise RunnerError(message)
        log.warning("%s", message)
        self._attempts.remove(attempt)
        self._resting.append((time.monotonic() + _REST_SECONDS, attempt.job))
        self._failing = True
        if not self._attempts:
            self.close()  # to connect afresh, in case the cluster was restarted

    def _tell(self, notice: str) -> bool:
        """Whether it is news. A count of free megabytes that has changed is not."""
        news, self.notice = notice[:24] != self.notice[:24], notice
        if news:
            log.warning("%s", notice or "Play goes on.")
        return news


def _is_over(attempt: _Attempt) -> bool:
    return bool(attempt.futures) and all(future.done() for future in attempt.futures)
