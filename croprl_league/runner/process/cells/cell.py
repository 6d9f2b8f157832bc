"""The runner's end of a cell: see guest/cell.py."""

import contextlib
import os
import signal
import socket
import struct
import tempfile
from io import FileIO
from pathlib import Path

import msgspec
import psutil

from croprl_league.errors import RunnerError
from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.process.cells.forking import ForkServer, Tier
from croprl_league.runner.process.child import Child, Setup
from croprl_league.runner.process.seat import Seat
from croprl_league.runner.process.table import Table
from croprl_league.runner.process.usage import audit
from croprl_league.runner.process.usage.metering import Members
from croprl_league.runner.process.usage.tree import ProcessGroup, ProcessTree

_PATIENCE = 60  # seconds for a cell to do what takes it a millisecond
_CREDENTIALS = struct.Struct("3i")  # pid, user and group


class HeadStart(msgspec.Struct):
    """What came of running part of a bot's file in its cell: see guest/reuse/head_start.py."""

    spoiled: bool = False
    before_line: int = 0
    seconds: float = 0.0


class Cell:
    """It serves one seat at a time."""

    def __init__(self, server: ForkServer, bot: Snapshot, workspace: Path, imports: list[str], compiled: bytes) -> None:
        self.server, self.confined = server, server.tier is not Tier.UNCONFINED
        self.variables, self._scratch = server.variables, None
        if server.tier is not Tier.NAMESPACES:
            self._scratch = tempfile.TemporaryDirectory(dir=workspace, ignore_cleanup_errors=True)
        self.setup = Setup.of(bot, self._scratch.name if self._scratch else None, compiled)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self._control.settimeout(_PATIENCE)
        self._root: psutil.Process | None = None
        self._given: audit.Usage | None = None
        self._in_game = self._opening = self._closed = False
        self.weight = 0  # roughly the bytes, of memory and disk, that keeping it takes
        self.tree: ProcessTree
        try:
            with theirs:
                server.fork(imports, theirs)
            self.opening = Seat(bot, self)  # the cell's own process, until its first game
        except BaseException:
            self.close()
            raise

    def open(self, before_line: int, allowance: float) -> HeadStart:
        """Move the bot in, and run its file up to that line. `opening` then has the log and the time that it took."""
        with Table() as table:
            seat = table.add(self.opening)
            table.ask(seat, self.setup, _PATIENCE)
            if seat.fault:
                self.close()
                raise RunnerError(f"Can't set up a process for {seat.bot.name}. {seat.log()[-1000:] or seat.message}")
            given = audit.disk_usage(self._scratch.name) if self._scratch else audit.Usage()
            self._given = given._replace(memory=self._memory())
            table.ask(seat, {"before_line": before_line} if before_line else None, allowance)
        self._opening, self.weight = False, given.disk + max(0, self._memory() - self._given.memory)
        with contextlib.suppress(msgspec.ValidationError):
            return msgspec.convert(seat.answer, HeadStart)
        return HeadStart(spoiled=True)

    def start(self) -> Child:
        if self._in_game:
            self._receive()  # how the last one ended
        requests, replies, output = os.pipe(), os.pipe(), os.pipe()  # a third cheaper than sockets
        ours = [FileIO(requests[1], "w"), FileIO(replies[0]), FileIO(output[0])]
        theirs = requests[0], replies[1], output[1]
        try:
            for end in ours:
                os.set_blocking(end.fileno(), False)
            with contextlib.suppress(OSError):  # if it has ended, the answer says so
                socket.send_fds(self._control, [b"."], theirs)
            pid = self._receive()[1]
        except RunnerError:
            for end in ours:
                end.close()
            raise
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        if self._root:
            self._in_game = True
        else:
            self._root, self._opening = psutil.Process(pid), True
            self.tree = self._group = ProcessGroup(pid)
        return Child(pid, *ours)

    def stop(self) -> None:
        if not self._closed:
            self._group.kill()  # it spares the cell's own process

    def exit_code(self) -> int:
        self._in_game = False
        with contextlib.suppress(RunnerError, ValueError):
            if not self._opening:
                return int(self._receive()[0])
        self._group.kill_with_root()
        self.server.check()  # or else the bot has ended its own cell
        return -signal.SIGKILL

    def excess(self, members: Members, thorough: bool) -> str | None:
        if not self.confined or not self._given:
            return None
        excess = audit.crowd_excess(members, self._given)
        return excess or (
            audit.disk_excess(self._scratch.name, members, self._given) if thorough and self._scratch else None
        )

    def close(self) -> None:
        if self._root and self._root.is_running():  # or else its id may be another's by now
            self._group.kill_with_root()
        self._closed = True
        self._control.close()
        if self._scratch:
            with contextlib.suppress(RecursionError):
                self._scratch.cleanup()

    def _memory(self) -> int:
        return sum(member.memory for member in self.tree.members().values())

    def _receive(self) -> tuple[bytes, int]:
        """A message, and the id of the process that sent it."""
        with contextlib.suppress(OSError):
            message, extras, _, _ = self._control.recvmsg(32, socket.CMSG_SPACE(_CREDENTIALS.size))
            if message:
                return message, _CREDENTIALS.unpack(extras[0][2])[0]
        raise RunnerError("The process that starts a bot's games has stopped.")
