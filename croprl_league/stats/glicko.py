"""Live ratings, on the model and scale of `bradley_terry`, at a cost that suits a ladder of any size.

Each game moves its table's ratings by Glickman's Glicko update. Between near ratings, such steps never correct the
spread of the whole ladder, so from time to time all ratings are fitted afresh to the head-to-head totals.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from croprl_league.stats.bradley_terry import AVERAGE, POINTS_PER_LOGIT, PRIOR_SPREAD, fit_strengths
from croprl_league.stats.placings import Floats, table_points

_SLOPE = 1 / float(POINTS_PER_LOGIT)
_Z_95 = 1.96
_FEWEST_BETWEEN_FITS, _GROWTH_BETWEEN_FITS = 20, 0.05  # in games


class Skill(NamedTuple):
    rating: float = AVERAGE
    deviation: float = PRIOR_SPREAD

    @property
    def interval(self) -> tuple[float, float]:
        return self.rating - _Z_95 * self.deviation, self.rating + _Z_95 * self.deviation


def rate(skills: Sequence[Skill], scores: Sequence[float | None]) -> list[Skill]:
    """The skills of one table, after its game."""
    weight, points, updated = _pair_weight(len(skills)), table_points(scores).tolist(), []
    for seat, own in enumerate(skills):
        surprise = information = 0.0
        for other_seat, other in enumerate(skills):
            if other_seat != seat:
                slope = _SLOPE / math.sqrt(1 + 3 * (_SLOPE * other.deviation / math.pi) ** 2)
                expected = (1 + math.tanh(slope * (own.rating - other.rating) / 2)) / 2
                surprise += weight * slope * (points[seat][other_seat] - expected)
                information += weight * slope**2 * expected * (1 - expected)
        variance = 1 / (own.deviation**-2 + information)
        updated.append(Skill(own.rating + variance * surprise, math.sqrt(variance)))
    return updated


def refit_is_due(games: int, games_at_last_fit: int) -> bool:
    return games - games_at_last_fit >= max(_FEWEST_BETWEEN_FITS, _GROWTH_BETWEEN_FITS * games)


def refit(skills: Sequence[Skill], totals: Floats, seats: int, anchors: Sequence[int] = ()) -> list[Skill]:
    """The most probable ratings. A row of `totals` is two indices of `skills`, and the first's points from the second.

    It keeps only the pairs that have met, so a ladder may hold any number of bots. The skills at the indices `anchors`
    average 1500, so that stronger arrivals don't push everyone else down the scale. With none, all skills do.
    """
    winner, loser = totals[:, :2].astype(int).T
    weight, count = _pair_weight(seats) * totals[:, 2], len(skills)
    start, scale = np.array(skills).T
    strength = fit_strengths(winner, loser, weight, _SLOPE * (start - start.mean()), sparse.diags(_SLOPE * scale))
    rating = AVERAGE + (strength - strength[list(anchors) or slice(None)].mean()) / _SLOPE
    chance = special.expit(_SLOPE * (rating[winner] - rating[loser]))
    curvature = _SLOPE**2 * weight * chance * (1 - chance)
    precision = PRIOR_SPREAD**-2 + np.bincount(winner, curvature, count) + np.bincount(loser, curvature, count)
    return list(map(Skill, rating.tolist(), (precision**-0.5).tolist()))


def _pair_weight(seats: int) -> float:
    """A bot's pairs share its luck. Among n equals, its points vary (n + 1) / 3 times as much as independent ones."""
    return 3 / (seats + 1)
