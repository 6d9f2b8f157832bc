"""A worker process: it does the tasks that come on its standard input, and cleans up when that closes.

Tasks and their outcomes are pickled. Only the process that started it holds those pipes, never a bot.
"""

import contextlib
import gc
import os
import pickle
import shutil
import signal
import sys
import threading
import traceback
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

import psutil

from croprl_league.errors import InputError, RunnerError
from croprl_league.league.executors.shared import serve_in_turns
from croprl_league.runner.process.launcher import Launcher

_abandoned = threading.Event()  # by the main process, which may have died without clearing the workspace


class Setup(NamedTuple):
    sandbox: bool
    workspace: Path
    niceness: int
    core: int | None  # to keep to, as waking a bot on another, busy core costs more than its whole step
    games: int = 1  # at once


def main() -> None:
    inward, outward = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115 - for as long as it lives
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    setup: Setup = pickle.load(inward)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle
    signal.signal(signal.SIGTERM, _stop)
    try:
        _settle_in(setup)
        tasks: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=_receive, args=(inward, tasks), daemon=True).start()
        with Launcher(setup.sandbox, setup.workspace) as launcher:
            if setup.games > 1:
                launcher.turn = threading.Lock()
                serve_in_turns(tasks, outward, partial(_outcome, launcher=launcher), launcher.turn, setup.games)
            while True:
                task, match = tasks.get()
                outward.write(_outcome(task, match, launcher))
                outward.flush()
    except (SystemExit, BrokenPipeError, FileNotFoundError):  # the last if the run ended as this worker started
        pass
    except Exception:
        traceback.print_exc()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()
        if _abandoned.is_set():
            shutil.rmtree(setup.workspace, ignore_errors=True)
        os._exit(0)


def _settle_in(setup: Setup) -> None:
    gc.set_threshold(100_000)  # a game's steps hold no cycles, so searching them is wasted time
    if sys.platform == "linux":
        os.nice(setup.niceness)
        with contextlib.suppress(OSError):
            # Inherited by the bots: one that is woken doesn't interrupt the others, so a step needs fewer switches.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            if setup.core is not None:
                os.sched_setaffinity(0, {setup.core})


def _receive(inward: IO[bytes], tasks: SimpleQueue[Any]) -> None:
    """The pipe closes when the main process is done, or dead. Either way, the game in progress stops."""
    try:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                tasks.put(pickle.load(inward))
    finally:
        _abandoned.set()
        os.kill(os.getpid(), signal.SIGTERM)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise SystemExit


def _outcome(task: Any, match: Any, launcher: Launcher) -> bytes:
    try:
        return pickle.dumps(task(match, launcher))
    except (InputError, RunnerError, OSError) as error:
        return pickle.dumps(error)
    except Exception as error:  # not all of them can be pickled
        return pickle.dumps(RuntimeError("".join(traceback.format_exception(error))))
