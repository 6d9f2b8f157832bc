"""Live ratings, updated after each game: Glickman's Glicko, with a table counted as its pairs.

Each update costs the same however many games came before. Final standings don't use this: they are fitted afresh.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

_SLOPE = math.log(10) / 400  # Elo's scale: 400 points are odds of 10 to 1
_DRIFT = 1.5  # points a game; the field changes, so no rating may become certain
_Z_95 = 1.96


class Skill(NamedTuple):
    rating: float = 1500.0
    deviation: float = 600.0

    @property
    def interval(self) -> tuple[float, float]:
        return self.rating - _Z_95 * self.deviation, self.rating + _Z_95 * self.deviation


def points(own: float | None, other: float | None) -> float:
    """1 for the higher score, 1/2 for a tie. A forfeit has no score, and loses to any."""
    mine, theirs = (-math.inf if score is None else score for score in (own, other))
    return 0.5 if mine == theirs else float(mine > theirs)


def rate(skills: Sequence[Skill], scores: Sequence[float | None]) -> list[Skill]:
    """The skills of one table, after its game."""
    # A bot's pairs share its luck. Among n equals its points vary (n + 1) / 3 times as much as independent ones would.
    weight = 3 / (len(skills) + 1)
    updated = []
    for seat, own in enumerate(skills):
        surprise = information = 0.0
        for other_seat, other in enumerate(skills):
            if other_seat != seat:
                slope = _SLOPE / math.sqrt(1 + 3 * (_SLOPE * other.deviation / math.pi) ** 2)
                expected = (1 + math.tanh(slope * (own.rating - other.rating) / 2)) / 2
                surprise += weight * slope * (points(scores[seat], scores[other_seat]) - expected)
                information += weight * slope**2 * expected * (1 - expected)
        variance = 1 / (1 / (own.deviation**2 + _DRIFT**2) + information)
        updated.append(Skill(own.rating + variance * surprise, math.sqrt(variance)))
    return updated
