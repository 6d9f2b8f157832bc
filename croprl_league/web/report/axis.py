"""A horizontal scale with round ticks."""

import math
from collections.abc import Iterable

_MOST_STEPS = 4


class Axis:
    def __init__(self, values: Iterable[float]) -> None:
        known = list(values) or [0.0]
        low, high = min(known), max(known)
        room = 0.04 * (high - low or abs(high) or 1)
        self._low, self._high = low - room, high + room
        least = (self._high - self._low) / (_MOST_STEPS + 1)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        self.ticks = [step * n for n in range(math.ceil(self._low / step), math.floor(self._high / step) + 1)]

    def percent(self, value: float) -> float:
        return 100 * (value - self._low) / (self._high - self._low)

    def at(self, value: float) -> str:
        """As a CSS percentage."""
        return f"{self.percent(value):.2f}%"
