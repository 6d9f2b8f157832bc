"""Whether one bot's record is better than another's by more than luck explains.

Bots that played the same seeds are judged by Fisher's sign-flip test on their lead in each seed. It is exact: equal
bots are told apart at most 5% of the time, however few the seeds. And it is monotone: raising any lead never raises
its p-value, which a test that divides by the leads' spread can't promise.
"""

import numpy as np

from croprl_league.stats.bradley_terry import Ratings
from croprl_league.stats.outcomes import Outcomes, means_by
from croprl_league.stats.placings import Floats, Ints

ALPHA = 0.05
_STEPS = 60  # a lead is rounded to sixtieths, so that its distribution can be worked out exactly
_SHARED_SEEDS = 0.8  # of each bot's seeds, for the two to count as having played the same ones
_OTHER_OPPONENTS = 0.1  # of their meetings, for the two to count as having met the same field


def is_ahead(outcomes: Outcomes, ratings: Ratings, a: int, b: int) -> bool:
    """Whether a is shown to be better than b. Which test decides depends on who played whom, never on results."""
    mine, theirs = (np.unique(outcomes.seed[outcomes.by_bot[bot]]) for bot in (a, b))
    if len(np.intersect1d(mine, theirs, assume_unique=True)) < _SHARED_SEEDS * max(len(mine), len(theirs)):
        return bool(ratings.rating[a] - ratings.rating[b] > ratings.gap_margin[a, b])
    if not _met_the_same_field(ratings.points, a, b):  # then only their games with each other compare like with like
        outcomes = outcomes.where(np.concatenate([outcomes.by_bot[a], outcomes.by_bot[b]]))
    (mine, own), (theirs, other) = _shares(outcomes, a), _shares(outcomes, b)
    _, here, there = np.intersect1d(mine, theirs, assume_unique=True, return_indices=True)
    return sign_flip_chance(np.rint(_STEPS * (own[here] - other[there])).astype(np.int64)) <= ALPHA / 2


def sign_flip_chance(leads: Ints) -> float:
    """The chance of a total at least this high, if each lead were as likely to have gone the other way."""
    if not leads.any():
        return 1.0
    leads = leads // np.gcd.reduce(leads)
    sizes, counts = np.unique(np.abs(leads), return_counts=True)
    reach = min(int(sizes @ counts), int(8 * np.sqrt(sizes**2 @ counts)))  # the chance of more is under 1e-13
    angles = np.arange(reach + 2) * np.pi / (reach + 1)
    characteristic = np.prod([np.cos(size * angles) ** count for size, count in zip(sizes, counts, strict=True)], 0)
    chances = np.roll(np.fft.irfft(characteristic), reach)  # of each total, from -reach
    return float(chances[max(0, int(leads.sum()) + reach) :].sum())


def _shares(outcomes: Outcomes, bot: int) -> tuple[Ints, Floats]:
    """The seeds in which the bot met a rival, and its share of the points in each."""
    points, rivals = outcomes.seat_points
    own = outcomes.by_bot[bot]
    own = own[rivals[own] > 0]
    return means_by(outcomes.seed[own], points[own], rivals[own])


def _met_the_same_field(points: Floats, a: int, b: int) -> bool:
    met = points[[a, b]] + points[:, [a, b]].T
    met[1, [a, b]] = met[1, [b, a]]  # each is to the other what the other is to it
    fields = met / np.maximum(met.sum(axis=1, keepdims=True), 1)
    return bool(np.abs(fields[0] - fields[1]).sum() / 2 <= _OTHER_OPPONENTS)
