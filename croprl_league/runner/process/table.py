"""The bots of one game, asked together."""

import contextlib
import selectors
import time
from typing import Self

from croprl_league.games.interface import ERROR
from croprl_league.runner.process.metering import TICK
from croprl_league.runner.process.seat import Seat

_AUDIT_SECONDS = 0.1  # between looks at what the kernel can't limit


class Table:
    def __init__(self) -> None:
        self.seats: list[Seat] = []
        # poll needs no system call to watch a pipe or to stop, as epoll does.
        self._selector = getattr(selectors, "PollSelector", selectors.SelectSelector)()
        self._next_audit = time.monotonic() + _AUDIT_SECONDS

    def add(self, seat: Seat) -> Seat:
        self.seats.append(seat)
        self._selector.register(seat.replies, selectors.EVENT_READ, seat)
        self._selector.register(seat.output, selectors.EVENT_READ, seat)
        return seat

    def gather(self) -> None:
        """Wait until every bot that was asked has answered, failed or run out of time."""
        next_look = time.monotonic() + TICK
        while thinking := [seat for seat in self.seats if seat.waiting]:
            now = time.monotonic()
            if now < next_look:
                self._read(next_look - now)
                continue
            used = [seat.meter.look() for seat in thinking]
            self._read(0)  # a bot that answered while this process was not running owes nothing for that time
            for seat, seconds in zip(thinking, used, strict=True):
                if seat.waiting:
                    seat.meter.observed += seconds
                    if seat.meter.observed > seat.allowance and not seat.debugging:
                        seat.time_out()
            self._audit()
            next_look = time.monotonic() + TICK
        self._audit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._selector.close()
        with contextlib.ExitStack() as stack:
            for seat in self.seats:
                stack.callback(seat.close)

    def _read(self, timeout: float) -> None:
        for key, _ in self._selector.select(timeout):
            seat = key.data
            if not seat.running:
                self._selector.unregister(key.fileobj)
            elif key.fileobj is seat.replies:
                seat.read_reply()
            elif not seat.read_output():
                self._selector.unregister(key.fileobj)

    def _audit(self) -> None:
        if time.monotonic() < self._next_audit:
            return
        for seat in self.seats:
            if seat.running and seat.scratch and (excess := seat.meter.excess(seat.scratch)):
                seat.fail(ERROR, excess)
        self._next_audit = time.monotonic() + _AUDIT_SECONDS
