"""The pool of worker processes on this machine.

They are started as programs of their own. multiprocessing would run the user's script again in each.
"""

import contextlib
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from queue import LifoQueue
from subprocess import PIPE
from typing import Any, TypeVar, cast

from croprl_league.cores import available_cores
from croprl_league.errors import RunnerError
from croprl_league.league.executors.shared import Outcomes
from croprl_league.league.executors.worker import Setup
from croprl_league.runner import match as matches
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.bots.snapshots import Snapshot, SnapshotCache
from croprl_league.runner.process.launcher import Launcher, new_workspace
from croprl_league.runner.results import Match, Probe, Result

Outcome = TypeVar("Outcome")

_SECONDS_TO_STOP = 10
_MOST_GAMES = 16  # in one process: each seat takes four of its file descriptors, and often it may have only 1,024


class LocalExecutor:
    def __init__(
        self, workers: int | None = None, sandbox: bool = True, niceness: int = 0, share: bool = False
    ) -> None:
        """With `share`, more games at once than cores share the worker processes."""
        self.workers = workers or available_cores()
        processes = min(self.workers, max(available_cores(), math.ceil(self.workers / (_MOST_GAMES if share else 1))))
        games = math.ceil(self.workers / processes)
        self._temporary = new_workspace()
        workspace = Path(self._temporary.name).resolve()
        self._snapshots, self._pending = SnapshotCache(workspace), dict[Future[Any], Match[Snapshot]]()
        self._lock, self._threads = threading.Lock(), ThreadPoolExecutor(self.workers)
        self._all = [_Worker(Setup(sandbox, workspace, niceness, core, games)) for core in _cores(processes)]
        self._idle: LifoQueue[_Worker] = LifoQueue()  # the one used last is the warmest
        for worker in islice(cycle(self._all), self.workers):
            self._idle.put(worker)

    def play(self, match: Match[Bot]) -> Future[Result]:
        return self._submit(matches.play, match)

    def probe(self, match: Match[Bot]) -> Future[Probe]:
        return self._submit(matches.probe, match)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.dismiss()
        for worker in self._all:
            worker.reap()
        self._threads.shutdown()
        self._temporary.cleanup()

    def _submit(self, task: Callable[[Match[Snapshot], Launcher], Outcome], match: Match[Bot]) -> Future[Outcome]:
        with self._lock:
            self._pending = {future: other for future, other in self._pending.items() if not future.done()}
            self._snapshots.make_room({bot.digest for other in self._pending.values() for bot in other.bots})
            on_disk = replace(cast(Match[Snapshot], match), bots=tuple(map(self._snapshots.put, match.bots)))
            future = self._threads.submit(self._ask_a_worker, task, on_disk)
            self._pending[future] = on_disk
            return future

    def _ask_a_worker(self, *task: Any) -> Any:
        worker = self._idle.get()
        try:
            return worker.ask(task)
        finally:
            self._idle.put(worker)


class _Worker:
    """Its process starts when it is first needed, and again if it dies."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._lock, self._dismissed = setup, threading.Lock(), False
        self._process: Any = None
        self._outcomes: Outcomes | None = None  # if it plays several games at once

    def ask(self, task: Any) -> Any:
        process = None
        try:
            with self._lock:
                if self._dismissed:
                    raise EOFError
                if not self._process or self._process.poll() is not None:
                    self._start()
                process, shared = self._process, self._outcomes and self._outcomes.expect()
                self._send((shared[0], *task) if shared else task)
            outcome = pickle.loads(shared[1].result()) if shared else pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError, ValueError):
            self.reap(process)  # another game may have started its successor already
            raise RunnerError("A worker process ended in the middle of a game.") from None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def dismiss(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._dismissed = True
            if self._process:
                self._process.stdin.close()

    def reap(self, process: Any = None) -> None:
        if process := process or self._process:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_STOP)
            process.kill()
            with contextlib.suppress(OSError), process:  # closes its pipes
                pass

    def _start(self) -> None:
        self.reap()
        code = f"import sys; sys.path[:] = {sys.path!r}; from {Setup.__module__} import main; main()"
        with _terminal_signals_held_back():
            self._process = subprocess.Popen([sys.executable, "-c", code], stdin=PIPE, stdout=PIPE)
        self._outcomes = Outcomes(self._process.stdout) if self._setup.games > 1 else None
        self._send(self._setup)

    def _send(self, message: Any) -> None:
        self._process.stdin.write(pickle.dumps(message))
        self._process.stdin.flush()


def _cores(workers: int) -> list[int | None]:
    """A core for each worker, unless some cores would then idle."""
    if not hasattr(os, "sched_getaffinity") or workers % available_cores():
        return [None] * workers
    return [*sorted(os.sched_getaffinity(0))] * (workers // available_cores())


@contextlib.contextmanager
def _terminal_signals_held_back() -> Iterator[None]:
    """A worker that starts now inherits this, so Ctrl-C or a hang-up can't end it before it has cleaned up."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
