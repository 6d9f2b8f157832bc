"""The bots of one game: who may think when, and the looks that keep their clocks and limits.

Light bots are asked together. A heavy one is paused outside its turn, and thinks only with a core to itself.
"""

import contextlib
import math
import threading
import time
from typing import Any, Self

from croprl_league.cores import available_cores
from croprl_league.games.interface import ERROR
from croprl_league.runner.process.polling import READABLE, new_poll
from croprl_league.runner.process.seat import Seat
from croprl_league.runner.process.usage.metering import TICK, Members

_THOROUGH_EVERY = 4  # looks
_WEIGHT_OF_A_LEVEL, _LOWEST_PRIORITY = 1.25, 19  # of niceness, on Linux


class Table:
    def __init__(self, patience: float | None = None, turn: "threading.Lock | None" = None) -> None:
        """A bot that has thought for over `patience` seconds yields the cores to other games."""
        self.seats: list[Seat] = []
        self._patience, self._niceness = patience, dict[Seat, int]()
        self._poll = new_poll(turn)
        self._ends: dict[int, tuple[Seat, bool]] = {}  # by descriptor: whose it is, and whether it carries replies
        self._next_look, self._looks = time.monotonic() + TICK, 0
        self._cores, self._queued = available_cores(), dict[Seat, tuple[Any, int, float]]()

    def add(self, seat: Seat) -> Seat:
        self.seats.append(seat)
        for end in (seat.replies, seat.output) if seat.running else ():
            self._ends[end.fileno()] = seat, end is seat.replies
            self._poll.register(end.fileno(), READABLE)
        return seat

    def ask(self, seat: Seat, request: Any, allowance: float) -> Any:
        """One bot's answer to one request."""
        seat.ask(request, seat.step, allowance)
        self.gather()
        return seat.answer

    def invite(self, seat: Seat, request: Any, step: int, allowance: float) -> None:
        """Ask a light bot now. A heavy one gets its request in `take_turns`."""
        if seat.demand.heavy or not seat.moves:  # loading may start threads
            self._queued[seat] = request, step, allowance
        else:
            seat.ask(request, step, allowance)

    def take_turns(self) -> None:
        """Let each seat that was invited think when it may, and wait for them all."""
        self.gather()
        heavy = self._queued
        while heavy:
            plain = [seat for seat in heavy if seat.moves and not seat.demand.crowded]
            for seat in (turn := plain[: self._cores] or [*heavy][:1]):
                seat.ask(*heavy.pop(seat))
            self.gather()
            if turn[0].moves == 1 and turn[0].running:
                self._weigh(turn[0], turn[0].origin.tree.members())

    def gather(self) -> None:
        """Wait until every bot that was asked has answered, failed or run out of time."""
        for seat in self.seats:
            while seat.waiting:
                if seat.paused and not self._others_think(seat):
                    seat.resume()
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
        with contextlib.ExitStack() as stack:
            for seat in self.seats:
                stack.callback(seat.close)

    def _read(self, timeout: float) -> None:
        for descriptor, _ in self._poll.poll(1000 * timeout):
            seat, is_reply = self._ends[descriptor]
            if is_reply and seat.running:
                seat.read_reply()
                if seat.demand.heavy and not seat.waiting:
                    seat.pause()
            elif not (seat.running and seat.read_output()):
                self._poll.unregister(descriptor)

    def _look(self) -> None:
        self._looks += 1
        thorough = self._looks % _THOROUGH_EVERY == 0
        due = [seat for seat in self.seats if seat.running and (thorough or not seat.paused)]
        seen = {seat: seat.origin.tree.members() for seat in due}
        self._read(0)  # a bot that answered while this process was not running owes nothing for that time
        for seat, members in seen.items():
            if not seat.running:
                continue
            if seat.pid not in members:  # its children may be holding its pipe open
                seat.died()
            elif excess := seat.origin.excess(members, thorough):
                seat.fail(ERROR, excess)
            elif not seat.paused:
                self._charge(seat, members)
                self._share_cores(seat, members)
                self._weigh(seat, members)
        for seat in self.seats:
            if seat.paused:
                seat.pause()  # again, in case one of its processes woke another just as they were stopped
        self._next_look = time.monotonic() + TICK

    def _charge(self, seat: Seat, members: Members) -> None:
        if seat.waiting and not seat.debugging:
            seat.meter.look(members)
            if seat.meter.observed > seat.allowance:
                seat.time_out()

    def _share_cores(self, seat: Seat, members: Members) -> None:
        """The kernel shares cores by thread. A crowd's threads get a lower priority, so that it counts as one."""
        busy = sum(member.runnable for member in members.values())
        niceness = int(math.log(busy, _WEIGHT_OF_A_LEVEL)) if busy > 2 else 0  # two may be just handing over
        if self._patience is not None and seat.total_seconds + seat.meter.observed > self._patience:
            niceness = _LOWEST_PRIORITY
        if seat.running and niceness > self._niceness.get(seat, 0):
            self._niceness[seat] = niceness
            seat.origin.tree.yield_cores(niceness)

    def _weigh(self, seat: Seat, members: Members) -> None:
        if seat.moves > 1 or not seat.waiting:  # loading says nothing of its later steps
            seat.demand.look(members, seat.origin.tree.root, seat.pid, seat.moves)
        if (seat.demand.crowded and self._others_think(seat)) if seat.waiting else seat.demand.heavy:
            seat.pause()

    def _others_think(self, seat: Seat) -> bool:
        return any(other.waiting and not other.paused for other in self.seats if other is not seat)
