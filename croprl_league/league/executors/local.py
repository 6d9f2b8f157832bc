"""The pool of worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, cast

from croprl_league.league.executors import worker
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.bots.snapshots import Shelf, Snapshot
from croprl_league.runner.process.launcher import new_workspace
from croprl_league.runner.results import Match, Probe, Result

Outcome = TypeVar("Outcome")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalExecutor:
    def __init__(self, workers: int | None = None, sandbox: bool = True, niceness: int = 0) -> None:
        self.workers, self._sandbox, self._niceness = workers or available_cores(), sandbox, niceness
        self._temporary = new_workspace()
        self._workspace = Path(self._temporary.name).resolve()
        self._shelf, self._pending = Shelf(self._workspace), dict[Future[Any], Match[Snapshot]]()
        self._lock = threading.Lock()
        self._lifeline_end, self._lifeline = multiprocessing.Pipe(duplex=False)
        self._pool = self._new_pool()

    def play(self, match: Match[Bot]) -> Future[Result]:
        return self._submit(worker.play, match)

    def probe(self, match: Match[Bot]) -> Future[Probe]:
        return self._submit(worker.probe, match)

    def close(self) -> None:
        self._lifeline.close()
        self._pool.shutdown()
        self._lifeline_end.close()
        self._temporary.cleanup()

    def _new_pool(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        started = context.Value("i") if self.workers % available_cores() == 0 else None  # else some cores would idle
        arguments: Any = self._sandbox, self._workspace, self._lifeline_end, started, self._niceness
        return ProcessPoolExecutor(self.workers, context, worker.start, arguments)

    def _submit(self, task: Callable[[Match[Snapshot]], Outcome], match: Match[Bot]) -> Future[Outcome]:
        with self._lock, _ctrl_c_held_back():
            self._pending = {future: other for future, other in self._pending.items() if not future.done()}
            self._shelf.make_room({bot.digest for other in self._pending.values() for bot in other.bots})
            shelved = replace(cast(Match[Snapshot], match), bots=tuple(map(self._shelf.put, match.bots)))
            try:
                future = self._pool.submit(task, shelved)
            except BrokenExecutor:  # a worker was killed, which ends the whole pool
                self._pool = self._new_pool()
                future = self._pool.submit(task, shelved)
            self._pending[future] = shelved
            return future


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker that starts now inherits this, so Ctrl-C can't make it print a traceback before it is ready."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
