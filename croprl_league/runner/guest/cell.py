"""A cell: a confined process that holds one bot's files, and forks a fresh process for each of its games.

Confining a process takes longer than a light bot's whole game, so it is done once. The cell itself is never sent
a seed or an observation.
"""

import gc
import os
import signal
import socket
import sys
import time
from typing import NoReturn

from croprl_league.runner.guest import wire
from croprl_league.runner.guest.channel import Channel
from croprl_league.runner.guest.home import Home
from croprl_league.runner.guest.reuse.folder_state import FolderState
from croprl_league.runner.guest.sandbox import kernel
from croprl_league.runner.guest.sandbox.confinement import Confinement
from croprl_league.runner.guest.serving import serve


def run_cell(control: socket.socket, confinement: Confinement | None) -> NoReturn:
    """Never returns, so that no failure can fall back into the fork server's code."""
    try:
        os.setpgid(0, 0)
        kernel.prctl(kernel.SET_DEATH_SIGNAL, signal.SIGKILL)
        kernel.prctl(kernel.ADOPT_ORPHANS, 1)  # so all of a bot's processes stay below this one
        home, folders = _open(_connect(control, _next_pipes(control)), confinement)
        gc.freeze()
        while True:
            pipes = _next_pipes(control)
            if (game := os.fork()) == 0:
                channel = _connect(control, pipes)
                os.close(control.detach())
                serve(channel, home)
            for descriptor in pipes:
                os.close(descriptor)
            while (ended := os.wait())[0] != game:
                pass
            control.send(b"%d" % os.waitstatus_to_exitcode(ended[1]))
            if not (_childless() and folders.restore()):
                os._exit(0)  # the runner opens another
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _open(channel: Channel, confinement: Confinement | None) -> tuple[Home, FolderState]:
    """The runner asks for two things: to move the bot in, and then to run some of its file ahead of its games."""
    home = Home(channel.receive(), confinement)
    channel.tell(wire.ANSWER, None)
    if (plan := channel.receive()) is not None:
        from croprl_league.runner.guest.reuse.head_start import take_head_start

        outcome = take_head_start(home, **plan)
    else:
        outcome = {}
    folders = FolderState(home.writable, confinement.readable if confinement else [])
    sys.stdout.flush()
    channel.tell(wire.ANSWER, outcome, outcome.get("seconds", 0.0))
    for descriptor in channel.descriptors:
        os.close(descriptor)
    return home, folders


def _childless() -> bool:
    """The runner kills them, but can miss one that was being born."""
    try:
        for _ in range(1000):
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.001)
    except ChildProcessError:
        return True
    return False


def _next_pipes(control: socket.socket) -> list[int]:
    return socket.recv_fds(control, 1, 3)[1] or os._exit(0)


def _connect(control: socket.socket, pipes: list[int]) -> Channel:
    requests, replies, log = pipes
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.close(log)
    os.set_inheritable(requests, False)
    os.set_inheritable(replies, False)
    control.send(b"here")  # the kernel adds this process's id, as the runner knows it
    return Channel(requests, replies)
