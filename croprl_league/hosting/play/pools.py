"""The games in progress, and the workers that play them.

Ranked games of quick bots fill the main workers. Validations and slow bots' games go to spare ones, which start on
demand, so that neither waits for the other. A cluster has no spare workers, and there they share the main ones.
"""

import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from croprl_league.hosting.play.jobs import FINAL, LADDER, SLOW, VALIDATION, Job, Planner
from croprl_league.league.executors.interface import Executor
from croprl_league.runner.bots.bot import bot_from_bytes
from croprl_league.runner.results import Result

OVERDUE_SECONDS = 15.0  # a quick game that has taken this long has a bot that was not known to be slow
_LONG_SECONDS = 2.0
_IDLE_BOT = bot_from_bytes("idle.py", b"def agent(obs):\n    pass\n")
_EXTRA_VALIDATIONS = 4  # at once, beyond one for each worker: this many slow ones hold up nobody


@dataclass(eq=False)
class Attempt:
    job: Job
    spare: bool
    futures: list[Future[Result]] = field(default_factory=list)  # empty while it waits to be tried again
    faults: int = 0
    drawn_at: float = field(default_factory=time.monotonic)

    @property
    def is_over(self) -> bool:
        return bool(self.futures) and all(future.done() for future in self.futures)


class WorkerPools:
    def __init__(self, open_main: Callable[[], Executor], open_spare: Callable[[int], Executor] | None) -> None:
        """`open_spare` is given the most games that it will have at once."""
        self._open_main, self._open_spare = open_main, open_spare
        self._main: Executor | None = None
        self._spare: Executor | None = None
        self._spares_started = 0
        self.attempts: list[Attempt] = []

    def connect(self) -> Executor:
        self._main = self._main or self._open_main()
        return self._main

    def fill(self, planner: Planner, resting: list[Job]) -> None:
        """Draws jobs for all the room that there is. `resting` jobs keep their place, but use no worker."""
        planner.workers = workers = self.connect().workers
        taken = [attempt.job for attempt in self.attempts] + resting

        def draw(job_for: Callable[[list[Job]], Job | None], room: int, spare: bool) -> None:
            while room > 0 and (job := job_for(taken)):
                taken.append(job)
                self.attempts.append(Attempt(job, spare))
                room -= 1

        has_spare = self._open_spare is not None
        draw(planner.validation, workers + _EXTRA_VALIDATIONS * has_spare - self._count(VALIDATION), spare=True)
        overdue = [one for one in self.attempts if one.job.kind == LADDER and _age(one) > OVERDUE_SECONDS]
        suspects = _most_often_seated(overdue)
        queued = self._count(LADDER, spare=False) + self._count(FINAL) + sum(job.kind != VALIDATION for job in resting)
        draw(lambda taken: planner.ranked(taken, suspects), workers * 3 // 2 + 1 - queued, spare=False)
        blocked = min(workers, sum(not one.spare for one in overdue)) * has_spare
        draw(lambda taken: planner.ranked(taken, suspects), blocked - self._count(LADDER, spare=True), spare=True)
        slow_room = max(1, workers // 4) if self._count(LADDER) else workers
        draw(planner.slow, slow_room - self._count(SLOW) - sum(job.kind == SLOW for job in resting), spare=True)

    def start_waiting(self) -> None:
        for attempt in self.attempts:
            if not attempt.futures:
                executor = self._spare_workers() if attempt.spare else self.connect()
                attempt.futures = [executor.play(match) for match in attempt.job.matches]
        self._keep_a_worker_ready()

    def close(self) -> None:
        executors, self._main, self._spare = (self._main, self._spare), None, None
        for executor in filter(None, executors):
            executor.close()

    def _keep_a_worker_ready(self) -> None:
        """A worker takes seconds to start. So when long games hold all that have started, a probe starts another."""
        held = [one for one in self.attempts if one.spare]
        if self._spare and held and len(held) >= self._spares_started and min(map(_age, held)) > _LONG_SECONDS:
            self._spares_started, match = len(held) + 1, held[0].job.matches[0]
            self._spare.probe(replace(match, bots=(_IDLE_BOT,)))

    def _spare_workers(self) -> Executor:
        if self._open_spare and not self._spare:
            self._spare = self._open_spare(3 * self.connect().workers + _EXTRA_VALIDATIONS + 1)
            self._spares_started = 0
        return self._spare or self.connect()

    def _count(self, kind: str, spare: bool | None = None) -> int:
        return sum(one.job.kind == kind and spare in (None, one.spare) for one in self.attempts)


def _age(attempt: Attempt) -> float:
    return time.monotonic() - attempt.drawn_at


def _most_often_seated(attempts: list[Attempt]) -> set[int]:
    seated = Counter(bot for attempt in attempts for bot in attempt.job.bots)
    return {bot for bot, count in seated.items() if count == max(seated.values())}
