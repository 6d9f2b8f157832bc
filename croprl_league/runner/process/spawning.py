"""Starts each bot's process anew, where there is no safe fork."""

import contextlib
import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.process.child import Child, Setup, guest_command, own_environment
from croprl_league.runner.process.usage.metering import Members
from croprl_league.runner.process.usage.tree import ProcessTree


class Spawner:
    """One process, on macOS or Windows. Threads join its pipes to sockets, the only thing Windows can wait on."""

    confined = False

    def __init__(self, bot: Snapshot, workspace: Path, imports: list[str], compiled: bytes) -> None:
        self._scratch = tempfile.TemporaryDirectory(dir=workspace, ignore_cleanup_errors=True)
        self.variables = set(own_environment())
        self.setup, self._imports = Setup.of(bot, self._scratch.name, compiled), imports

    def start(self) -> Child:
        pipe = subprocess.PIPE
        process: Any = subprocess.Popen(
            guest_command("run_alone()"), stdin=pipe, stdout=pipe, stderr=pipe, env=own_environment()
        )
        self._process, self.tree = process, ProcessTree(process.pid)
        (channel, their_channel), (log, their_log) = socket.socketpair(), socket.socketpair()

        def feed(data: bytes) -> None:
            process.stdin.write(data)
            process.stdin.flush()

        _relay(their_channel.recv, feed, process.stdin)
        _relay(process.stdout.read1, their_channel.sendall, process.stdout, their_channel)
        _relay(process.stderr.read1, their_log.sendall, process.stderr, their_log)
        for message in map(msgspec.msgpack.encode, (self._imports, self.setup)):
            channel.sendall(message)
        with channel, log:  # they stay open for as long as their files do
            channel.setblocking(False)
            log.setblocking(False)
            return Child(process.pid, channel.makefile("wb", 0), channel.makefile("rb", 0), log.makefile("rb", 0))

    def stop(self) -> None:
        self.tree.kill()
        self._process.wait()
        self._scratch.cleanup()

    def exit_code(self) -> int:
        return int(self._process.returncode)

    def excess(self, members: Members, thorough: bool) -> None:
        return None


def _relay(read: Callable[[int], bytes], write: Callable[[bytes], Any], *owned: Any) -> None:
    def copy() -> None:
        with contextlib.suppress(OSError):
            while data := read(2**16):
                write(data)
        for end in owned:
            with contextlib.suppress(OSError), end:
                if isinstance(end, socket.socket):
                    end.shutdown(socket.SHUT_RDWR)

    threading.Thread(target=copy, daemon=True).start()
