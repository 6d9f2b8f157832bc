"""Starts each bot's process anew, where there is no safe fork."""

import contextlib
import json
import socket
import subprocess
import threading
from collections.abc import Callable
from typing import Any

from croprl_league.runner.guest import wire
from croprl_league.runner.process.child import Child, guest_command, own_environment


class Spawner:
    """For macOS and Windows. Threads join each process's pipes to sockets, the only thing Windows can wait on."""

    def __init__(self) -> None:
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    def alive(self) -> bool:
        return True

    def start(self, imports: list[str]) -> Child:
        self._processes = {pid: process for pid, process in self._processes.items() if process.returncode is None}
        pipe = subprocess.PIPE
        process: Any = subprocess.Popen(
            guest_command("run_alone()"), stdin=pipe, stdout=pipe, stderr=pipe, env=own_environment()
        )
        (channel, their_channel), (log, their_log) = socket.socketpair(), socket.socketpair()

        def feed(data: bytes) -> None:
            process.stdin.write(data)
            process.stdin.flush()

        _relay(their_channel.recv, feed, process.stdin)
        _relay(process.stdout.read1, their_channel.sendall, process.stdout, their_channel)
        _relay(process.stderr.read1, their_log.sendall, process.stderr, their_log)
        names = json.dumps(imports).encode()
        channel.sendall(wire.LENGTH.pack(len(names)) + names)
        self._processes[process.pid] = process
        with channel, log:  # they stay open for as long as their files do
            channel.setblocking(False)
            log.setblocking(False)
            return Child(process.pid, channel.makefile("wb", 0), channel.makefile("rb", 0), log.makefile("rb", 0))

    def stop(self, pid: int) -> None:
        self._processes[pid].kill()
        self._processes[pid].wait()

    def exit_code(self, pid: int) -> int:
        return self._processes[pid].returncode

    def close(self) -> None:
        for pid in self._processes:
            self.stop(pid)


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
