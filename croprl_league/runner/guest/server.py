"""The fork server: a small, clean parent that loads libraries once, and forks a fresh process for each bot and game.

It never sees a seed or a bot's code: those go straight to the child, over the child's own pipe.
"""

import contextlib
import ctypes
import faulthandler
import gc
import importlib
import io
import json
import os
import signal
import socket
import sys
from typing import TYPE_CHECKING, Any

from croprl_league.runner.guest.serving import Channel, serve

if TYPE_CHECKING:
    from croprl_league.runner.guest.confinement import Confinement

_SET_DEATH_SIGNAL = 1  # PR_SET_PDEATHSIG
_SHOWPIECES = ("this", "antigravity")  # importing these does something


def run_server(control_fd: int, sandbox: dict[str, Any] | None) -> None:
    control = socket.socket(fileno=control_fd)
    _prepare()
    confinement = None
    if sandbox:
        from croprl_league.runner.guest.confinement import Confinement

        confinement = Confinement(**sandbox)
    prctl, server = ctypes.CDLL(None).prctl, os.getpid()
    gc.freeze()  # else a child's collector would touch, and so copy, every page
    control.send(b"0")
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, 2**16, 3)
        if not message:
            os._exit(0)  # the runner has gone, and the bots go with this process
        command, argument = json.loads(message)
        answer = 0
        if command == "import":
            _preload(argument, confinement)
        elif command == "wait":
            answer = os.waitstatus_to_exitcode(os.waitpid(argument, 0)[1])
        else:
            for finished in argument:  # only now may their ids be used again
                os.waitpid(finished, 0)
            answer = os.fork()
            if answer == 0:
                prctl(_SET_DEATH_SIGNAL, signal.SIGKILL.value, 0, 0, 0)
                if os.getppid() != server:
                    os._exit(1)
                os.close(control_fd)
                requests, replies, log = descriptors
                os.dup2(log, 1)
                os.dup2(log, 2)
                os.close(log)
                serve(Channel(requests, replies), confinement)
            for descriptor in descriptors:
                os.close(descriptor)
        control.send(b"%d" % answer)


def run_alone() -> None:
    """One bot for one game, over standard input and output, where there is no fork."""
    channel = Channel(os.dup(0), os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _prepare()
    _preload(json.loads(channel.receive()), None)
    serve(channel, None)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the runner's to handle
    sys.dont_write_bytecode = True
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    faulthandler.enable()  # shows the line of a segfault, and of a timeout


def _preload(names: list[str], confinement: "Confinement | None") -> None:
    for name in names:
        if "__main__" not in name and name.split(".")[0] not in _SHOWPIECES:
            with contextlib.suppress(BaseException):  # the bot will meet the error itself, with its line
                importlib.import_module(name)
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random")  # numpy would load it on first use, in every game
    sys.stdout.flush()
    gc.freeze()
    if confinement:
        confinement.measure()
