"""What may be searched: each parameter's range or choices, and its place on a scale from 0 to 1."""

import math
from typing import Any, Literal

import msgspec

Values = dict[str, Any]  # by parameter

FORMAT_VERSION = 1  # of all that a tuning run keeps among its store's facts
_STEPS = 1000  # at least, in a range of floats: fine enough to tune by, and short enough to read


class Range(msgspec.Struct, frozen=True, tag="range"):
    name: str
    original: int | float
    low: int | float
    high: int | float
    whole: bool = False
    log: bool = False

    @property
    def start(self) -> float:
        """The original, or the nearest value that is searched."""
        return min(max(self.original, self.low), self.high)

    def value(self, position: float) -> float:
        low, high = self._ends()
        scaled = low + position * (high - low)
        value = math.exp(scaled) if self.log else scaled
        step = (high - low) * (value if self.log else 1) / _STEPS
        rounded = round(value) if self.whole else round(value, -math.floor(math.log10(step))) + 0.0
        return min(max(rounded, self.low), self.high)

    def position(self, value: float) -> float:
        low, high = self._ends()
        return ((math.log(value) if self.log else value) - low) / (high - low)

    def _ends(self) -> tuple[float, float]:
        room = 0.5 * self.whole  # so that the first and last whole numbers get their full share
        low, high = self.low - room, self.high + room
        return (math.log(low), math.log(high)) if self.log else (low, high)


class Choice(msgspec.Struct, frozen=True, tag="choice"):
    name: str
    original: Any
    options: list[Any]

    @property
    def start(self) -> Any:
        return self.original if self.original in self.options else self.options[0]

    def value(self, position: float) -> Any:
        return self.options[min(int(position * len(self.options)), len(self.options) - 1)]

    def position(self, value: Any) -> float:
        return (self.options.index(value) + 0.5) / len(self.options)


Parameter = Range | Choice


class Goal(msgspec.Struct, frozen=True):
    """What a tuning run searches, for what, and for how long."""

    space: list[Parameter]
    by: Literal["score", "placing"]
    max_games: int  # the final test included
    format_version: int = FORMAT_VERSION
