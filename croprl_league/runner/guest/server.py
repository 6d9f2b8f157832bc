"""The fork server: a small, clean parent that loads libraries once, and forks a cell for each bot.

It never sees a seed, a bot's code or a passed variable: those go straight to the cell, over the cell's own pipes.
"""

import contextlib
import faulthandler
import gc
import importlib
import io
import json
import os
import signal
import socket
import sys
from typing import Any, NoReturn

from croprl_league.runner.guest.channel import Channel
from croprl_league.runner.guest.home import Home
from croprl_league.runner.guest.serving import serve
from croprl_league.runner.guest.warming import warm_up

_SHOWPIECES = ("this", "antigravity")  # importing these does something


def run_server(control_fd: int, sandbox: dict[str, Any] | None) -> NoReturn:
    from croprl_league.runner.guest.cell import run_cell  # these need Linux
    from croprl_league.runner.guest.sandbox import kernel
    from croprl_league.runner.guest.sandbox.confinement import Confinement

    _prepare()
    confinement = Confinement(**sandbox) if sandbox else None
    control, cells = socket.socket(fileno=control_fd), set[int]()
    warm_up()
    kernel.prctl(kernel.ADOPT_ORPHANS, 1)
    gc.freeze()  # else a child's collector would touch, and so copy, every page
    try:
        while True:
            control.send(b"ready")
            message, descriptors, _, _ = socket.recv_fds(control, 2**16, 1)
            if not message:
                break
            _preload(json.loads(message))
            _reap(cells)
            for descriptor in descriptors:
                cell = confinement.fork_cell() if confinement else os.fork()
                if cell == 0:
                    control.close()
                    os.set_inheritable(descriptor, False)
                    run_cell(socket.socket(fileno=descriptor), confinement)
                cells.add(cell)
                os.close(descriptor)
    finally:
        _end(cells)
    os._exit(0)


def run_alone() -> None:
    """One bot for one game, over standard input and output, where there is no fork."""
    channel = Channel(os.dup(0), os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _prepare()
    _preload(channel.receive())
    serve(channel, Home(channel.receive(), None))


def _end(cells: set[int]) -> None:
    """The runner has gone, or is done. A cell is a process group, which no confined process can leave."""
    for cell in cells:
        with contextlib.suppress(OSError):
            os.kill(cell, signal.SIGKILL)
            os.killpg(cell, signal.SIGKILL)
    for cell in cells:
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-cell, 0):
                pass


def _reap(cells: set[int]) -> None:
    with contextlib.suppress(ChildProcessError):
        while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            _end(cells & {ended.si_pid})
            cells.discard(ended.si_pid)
            with contextlib.suppress(ChildProcessError):
                os.waitpid(ended.si_pid, 0)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the runner's to handle
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    faulthandler.enable()  # shows the line of a segfault, and of a timeout


def _preload(names: list[str]) -> None:
    had_numba = "numba" in sys.modules
    sys.dont_write_bytecode = bool(sys.flags.dont_write_bytecode)  # uv installs libraries without theirs
    for name in names:
        if "__main__" not in name and name.split(".")[0] not in _SHOWPIECES:
            with contextlib.suppress(BaseException):  # the bot will meet the error itself, with its line
                importlib.import_module(name)
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random")  # numpy would load it on first use, in every game
    if "numba" in sys.modules and not had_numba:
        sys.modules["numba"].njit(lambda: 0)()  # most of numba loads with the first function that it compiles
    sys.dont_write_bytecode = True  # of a bot's own files
    sys.stdout.flush()
    gc.freeze()
