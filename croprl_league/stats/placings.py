"""The one rule for who finished above whom: a higher score wins, equal scores tie, and a forfeit is below any score."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

FORFEIT = -np.inf  # as a score: below any other, and level with other forfeits


def comparable(scores: Iterable[float | None]) -> Floats:
    """Scores as results hold them, where None is a forfeit."""
    return np.array([FORFEIT if score is None else score for score in scores], dtype=float)


def with_forfeits_scored(scores: Floats) -> Floats:
    """For a mean that must count them. Leaving a forfeit out would reward crashing, so it is well below all these."""
    finished = scores[scores != FORFEIT]
    return np.maximum(scores, finished.min(initial=0) - np.abs(finished).max(initial=1))


def points(own: Floats, other: Floats) -> Floats:
    """1 for the higher score, 1/2 for a tie, and 0 for the lower."""
    return (own > other) + 0.5 * (own == other)


def table_points(scores: Iterable[float | None]) -> Floats:
    """[a, b]: the points that seat a took from seat b. The diagonal is 0."""
    values = comparable(scores)
    taken = points(values[:, None], values)
    np.fill_diagonal(taken, 0)
    return taken


def placings(scores: Iterable[float | None]) -> Floats:
    """By seat: 1 is first, and seats that tie share the mean of their places."""
    return 1 + table_points(scores).sum(axis=0)


def places(scores: Iterable[float | None]) -> list[int]:
    """By seat, as a scoreboard shows them: seats that tie share the best of their places."""
    return (1 + (table_points(scores) == 1).sum(axis=0)).tolist()
