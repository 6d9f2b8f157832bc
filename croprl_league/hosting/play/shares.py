"""Shares the machine's time equally between sides, so that slow bots hold up only their own team."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection

FREE_SECONDS = 1.0  # in a game; a bot that takes less is never held back
_CREDIT_SECONDS = 10.0  # how far a side may run ahead of its share
_MOST_DEBT = 1000.0  # seconds; a newcomer plays on spare time, which must not cost its team the rest of the season


class Shares:
    """A leaky bucket for each side: its debt grows by what its bots use, and drains at its share of the workers."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._drained_at = clock, clock()
        self._debts = defaultdict[int, float](float)  # seconds
        self._spare = defaultdict[int, float](float)  # seconds of the slow lane, more than the side that had least

    def drain(self, workers: int, sides: int) -> None:
        now = self._clock()
        for side in self._debts:
            self.charge(side, (self._drained_at - now) * workers / sides)
        self._drained_at = now

    def charge(self, side: int, seconds: float) -> None:
        self._debts[side] = min(max(0.0, self._debts[side] + seconds), _MOST_DEBT)

    def affords(self, side: int, seconds: float) -> bool:
        return seconds <= FREE_SECONDS or self._debts[side] + seconds <= _CREDIT_SECONDS

    def is_clear(self, side: int) -> bool:
        return not self._debts[side]

    def next_in_slow_lane(self, sides: Collection[int]) -> int:
        """Fair queueing: the side that has had least of the lane. One that joins starts level with that one."""
        side = min(sides, key=self._spare.__getitem__)
        least = self._spare[side]
        for other, seconds in self._spare.items():
            self._spare[other] = max(0.0, seconds - least)
        return side

    def charge_slow_lane(self, side: int, seconds: float) -> None:
        self._spare[side] += seconds
