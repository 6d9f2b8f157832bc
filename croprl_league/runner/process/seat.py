"""The runner's end of one bot's process. Nothing that comes from it is trusted."""

import contextlib
import copy
import os
import selectors
import signal
from collections.abc import Callable
from io import RawIOBase
from typing import Any

import msgspec

from croprl_league.games.interface import ERROR, INVALID, TIMEOUT
from croprl_league.runner import limits
from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.guest import wire
from croprl_league.runner.notebook import Notebook
from croprl_league.runner.process.child import Origin
from croprl_league.runner.process.logs import REMARK, Log, in_authors_terms, place_in
from croprl_league.runner.process.replies import Note, too_intricate
from croprl_league.runner.process.usage.metering import Demand, Meter, NoDemand
from croprl_league.text import defuse, printable

_HEADER_BYTES, _header = wire.HEADER.size, wire.HEADER.unpack_from
_CHUNK = 2**16  # all that a pipe holds
_SEND_SECONDS = 30
_MOST_REMARKS = 20
_GARBLED = "It wrote to the runner's own file descriptor."
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.json.Decoder().decode


class Seat:
    """After `ask`, `waiting` is true until the bot has an `answer`, or a `fault` and a `message`."""

    def __init__(self, bot: Snapshot, origin: Origin, release: Callable[[], None] = lambda: None) -> None:
        self.bot, self.origin, self._release = bot, origin, release
        self.pid, self._requests, self.replies, self.output = origin.start()
        self.meter = Meter()
        self.running, self.waiting, self.debugging, self.paused = True, False, False, False
        self.demand = Demand()
        self.answer: Any = None
        self.fault: str | None = None  # ERROR and TIMEOUT end the process; INVALID is only about the last answer
        self.message = self.warning = ""
        self.step, self.moves, self.allowance = 0, 0, 0.0
        self.seconds = self.slowest = self.total_seconds = 0.0
        self.converted: list[str] = []  # types in its actions that are not plain JSON
        self.missed: list[str] = []  # environment variables that it looked for in vain
        self.notebook = Notebook()
        self.longest_reply = limits.ACTION_BYTES
        self._owed = 0.0
        self._log, self._remarks, self._inbox = Log(), set[str](), b""
        self._received = bytearray(_CHUNK)  # a new one for each reply would cost more than reading it

    def inherit(self, opening: "Seat") -> None:
        """What was loaded once shows in every game as if it were loaded there: in the log, and on the clock."""
        self._owed, self._log = opening.seconds, copy.copy(opening._log)

    def ask(self, request: Any, step: int, allowance: float) -> None:
        self.seconds = 0.0
        if self.running:
            self.waiting, self.fault, self.step, self.allowance = True, None, step, allowance
            self.moves += 1
            if self.paused:
                self.resume()
            self.send(request)

    def pause(self) -> None:
        if self.running:
            self.paused = True
            self.origin.tree.pause()
            self.meter.interrupt()

    def resume(self) -> None:
        self.paused = False
        self.origin.tree.resume()

    def send(self, request: Any) -> None:
        data = _encode(request)
        try:
            while (written := self._requests.write(data) or 0) < len(data):
                data = data[written:]
                if not _ready(self._requests, selectors.EVENT_WRITE, _SEND_SECONDS):
                    return self.fail(ERROR, "It stopped reading its observations.")
        except OSError:
            pass  # it has died, and reading from it will say how

    def read_reply(self) -> None:
        try:
            count = self.replies.readinto(self._received)
        except OSError:
            count = 0
        if not count:
            return None if count is None else self.died()
        inbox = self._inbox + self._received[:count]
        if len(inbox) == _HEADER_BYTES and self.waiting:
            number, kind, claimed = _header(inbox)
            if kind == wire.NUMBER:
                self._inbox = b""
                return self._accept(number, claimed)
        while len(inbox) >= _HEADER_BYTES and self.running:
            length, kind, claimed = _header(inbox)
            end = _HEADER_BYTES + length
            if length > self.longest_reply or not self.waiting:
                return self.fail(ERROR, _GARBLED)
            if len(inbox) < end:
                break
            try:
                self._take(kind, inbox[_HEADER_BYTES:end], claimed)
            except (ValueError, RecursionError):
                self.fail(ERROR, _GARBLED)
            inbox = inbox[end:]
        self._inbox = inbox

    def read_output(self) -> bool:
        """Move some of what the bot printed into its log. False once there will be no more."""
        try:
            data = self.output.read(_CHUNK)
        except OSError:
            return False
        if data:
            self._log.add(data, self.step)
        return data != b""

    def remark(self, text: str) -> None:
        """Tell the bot's author something in its log, once."""
        if text not in self._remarks and len(self._remarks) < _MOST_REMARKS:
            self._remarks.add(text)
            self._log.add(f"{REMARK}{text}\n".encode(), self.step)

    def log(self) -> str:
        return in_authors_terms(self._log.text(), self.origin.setup.folder, self.bot.entry_label)

    def time_out(self) -> None:
        where = self._place_in(self._dump() if os.name == "posix" else "")
        self.seconds = self.slowest = self.allowance + 0.001
        self.total_seconds += self.seconds
        self.fail(TIMEOUT, f"{where}: It ran out of time, after {self.allowance:.1f} s in one step.")

    def fail(self, status: str, message: str) -> None:
        self.stop()
        self.fault, self.answer = status, None
        self.message = printable(defuse(message.replace(self.origin.setup.folder + os.sep, "")))

    def stop(self) -> None:
        if self.running:
            self.running = self.waiting = False
            self.origin.stop()
            self.read_output()

    def close(self) -> None:
        self.stop()
        for end in self._requests, self.replies, self.output:
            end.close()
        self._release()

    def _take(self, kind: int, body: bytes, claimed: float) -> None:
        if kind == wire.NOTE:
            note = msgspec.json.decode(body, type=Note)
            self.converted = [printable(name[:60]) for name in note.converted[:10]] or self.converted
            self.warning = printable(defuse(note.warning[:1000])) or self.warning
            self.debugging |= note.debugging and not self.origin.confined and not self.bot.remote
            self.missed = note.missed[:100] or self.missed
            if note.waits and not self.origin.confined:
                self.demand = NoDemand()
            if note.move:
                self.notebook.add(self.step, note.move, len(body))
            return
        if kind == wire.COMPILED and self.longest_reply == limits.COMPILED_BYTES:
            self.waiting, self.answer = False, body
            return
        self._accept(answer := _decode(body), claimed)
        if kind == wire.RAISED:
            self.fail(ERROR, str(answer)[:2000])
        elif not self.running:
            return
        elif kind == wire.UNREADABLE:
            self.fault, self.message, self.answer = INVALID, printable(defuse(str(self.answer)[:200])), None
            self.remark(self.message)
        elif kind != wire.ANSWER or (len(body) > limits.ACTION_DEPTH and too_intricate(body, self.answer)):
            self.fail(ERROR, _GARBLED)

    def _accept(self, answer: Any, claimed: float) -> None:
        seconds = self.meter.settle(claimed) + self._owed
        self.waiting, self.answer, self.seconds, self._owed = False, answer, seconds, 0.0
        self.total_seconds += seconds
        if seconds > self.slowest:
            self.slowest = seconds
        if seconds > self.allowance and not self.debugging:
            self.fail(TIMEOUT, f"It took {seconds:.1f} s, and had {self.allowance:.1f} s left.")

    def died(self) -> None:
        self.stop()
        code = self.origin.exit_code()
        how = f"was ended by a signal ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"
        self.fail(ERROR, f"{self._place_in(self._log.text())}: Its process {how}.")

    def _dump(self) -> str:
        """Have faulthandler print where the bot is, and return what it printed from then on."""
        dump = b""
        with contextlib.suppress(OSError):
            os.kill(self.pid, signal.SIGABRT)
            for patience in 1.0, *[0.02] * 20:
                if not _ready(self.output, selectors.EVENT_READ, patience):
                    break
                dump += self.output.read(_CHUNK) or b""
        self._log.add(dump, self.step)
        return dump.decode(errors="replace")

    def _place_in(self, output: str) -> str:
        return place_in(output, self.origin.setup.folder, self.bot.entry_label)


def _ready(end: RawIOBase, event: int, timeout: float) -> bool:
    with selectors.DefaultSelector() as selector:
        selector.register(end, event)
        return bool(selector.select(timeout))
