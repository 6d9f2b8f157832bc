"""The bots of one game: who may think when, and the looks that keep their clocks and limits.

Light bots are asked together. A heavy one is paused outside its turn, and thinks only with a core to itself.
"""

import contextlib
import os
import selectors
import time
from collections.abc import Callable, Iterable
from typing import Any, Self

from croprl_league.games.interface import ERROR
from croprl_league.runner.process.metering import TICK, Members
from croprl_league.runner.process.seat import Seat

_THOROUGH_EVERY = 4  # looks


class Table:
    def __init__(self, patience: float | None = None) -> None:
        """A bot that has thought for over `patience` seconds yields the cores to other games."""
        self.seats: list[Seat] = []
        self._patience, self._yielded = patience, set[Seat]()
        # poll needs no system call to watch a pipe or to stop, as epoll does.
        self._selector = getattr(selectors, "PollSelector", selectors.SelectSelector)()
        self._next_look, self._looks = time.monotonic() + TICK, 0
        self._cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    def add(self, seat: Seat) -> Seat:
        self.seats.append(seat)
        self._selector.register(seat.replies, selectors.EVENT_READ, seat)
        self._selector.register(seat.output, selectors.EVENT_READ, seat)
        return seat

    def ask(self, seat: Seat, request: Any, allowance: float) -> Any:
        """One bot's answer to one request."""
        seat.ask(request, seat.step, allowance)
        self.gather()
        return seat.answer

    def take_turns(self, seats: Iterable[Seat], ask: Callable[[Seat], None]) -> None:
        """Have `ask` called on each seat when it may think, and wait for them all."""
        light, heavy = list[Seat](), list[Seat]()
        for seat in seats:
            (heavy if seat.demand.heavy or not seat.moves else light).append(seat)  # loading may start threads
        for seat in light:
            ask(seat)
        self.gather()
        while heavy:
            plain = [seat for seat in heavy if seat.moves and not seat.demand.crowded]
            for seat in (turn := plain[: self._cores] or heavy[:1]):
                heavy.remove(seat)
                ask(seat)
            self.gather()
            if turn[0].moves == 1 and turn[0].running:
                self._weigh(turn[0], turn[0].origin.tree.members())

    def gather(self) -> None:
        """Wait until every bot that was asked has answered, failed or run out of time."""
        while thinking := [seat for seat in self.seats if seat.waiting]:
            if thinking[0].paused and all(seat.paused for seat in thinking):
                thinking[0].resume()
            if (wait := self._next_look - time.monotonic()) > 0:
                self._read(wait)
            else:
                self._look()

    def pause(self) -> None:
        """Before a long time in which nobody looks."""
        for seat in self.seats:
            seat.pause()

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
                if seat.demand.heavy and not seat.waiting:
                    seat.pause()
            elif not seat.read_output():
                self._selector.unregister(key.fileobj)

    def _look(self) -> None:
        self._looks += 1
        seen = {seat: seat.origin.tree.members() for seat in self.seats if seat.running}
        self._read(0)  # a bot that answered while this process was not running owes nothing for that time
        for seat, members in seen.items():
            if not seat.running:
                continue
            if seat.pid not in members:  # its children may be holding its pipe open
                seat.died()
            elif excess := seat.origin.excess(members, self._looks % _THOROUGH_EVERY == 0):
                seat.fail(ERROR, excess)
            elif seat.paused:
                seat.pause()  # again, in case one of its processes woke another just as they were stopped
            else:
                self._charge(seat, members)
                self._weigh(seat, members)
        self._next_look = time.monotonic() + TICK

    def _charge(self, seat: Seat, members: Members) -> None:
        if seat.waiting and not seat.debugging:
            seat.meter.look(members)
            if seat.meter.observed > seat.allowance:
                seat.time_out()
        spent = seat.total_seconds + seat.meter.observed
        if self._patience is not None and spent > self._patience and seat.running and seat not in self._yielded:
            self._yielded.add(seat)
            seat.origin.tree.yield_cores()

    def _weigh(self, seat: Seat, members: Members) -> None:
        if seat.moves > 1 or not seat.waiting:  # loading says nothing of its later steps
            seat.demand.look(members, seat.origin.tree.root, seat.pid, seat.moves)
        rivals_think = any(other.waiting and not other.paused for other in self.seats if other is not seat)
        if (seat.demand.crowded and rivals_think) if seat.waiting else seat.demand.heavy:
            seat.pause()
