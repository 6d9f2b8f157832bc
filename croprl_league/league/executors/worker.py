"""What a worker process does. It has one launcher for as long as it lives."""

import contextlib
import gc
import os
import shutil
import signal
import sys
import threading
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from croprl_league.runner import match as matches
from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.results import Match, Probe, Result

_launcher: Launcher


def start(sandbox: bool, workspace: Path, lifeline: Connection, started: Any, niceness: int) -> None:
    """`started` counts the workers, and is None unless each should keep to a core of its own."""
    global _launcher
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle
    gc.set_threshold(100_000)  # a game's steps hold no cycles, so searching them is wasted time
    if sys.platform == "linux":
        os.nice(niceness)
        # Inherited by the bots: one that is woken doesn't interrupt the others, so a step needs fewer switches.
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            if started is not None:  # waking a bot on another, busy core costs more than its whole step
                cores = sorted(os.sched_getaffinity(0))
                with started.get_lock():
                    started.value += 1
                    os.sched_setaffinity(0, {cores[started.value % len(cores)]})
    try:
        _launcher = Launcher(sandbox, workspace)
    except FileNotFoundError:  # the run ended, and its workspace went, while this worker was starting
        os._exit(0)
    threading.Thread(target=_end_with, args=(lifeline, workspace), daemon=True).start()


def play(match: Match[Snapshot]) -> Result:
    return matches.play(match, _launcher)


def probe(match: Match[Snapshot]) -> Probe:
    return matches.probe(match, _launcher)


def _end_with(lifeline: Connection, workspace: Path) -> None:
    """The lifeline closes when the main process is done, or dead. Either way, nothing may be left behind."""
    try:
        lifeline.poll(None)
    finally:
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                child.kill()
        for _ in range(20):  # until it is gone, the main thread may be adding to it for the next match
            shutil.rmtree(workspace, ignore_errors=True)
        os._exit(0)
