"""Mean scores, with 95% intervals that are resampled by seed: the cluster jackknife with Student's t."""

from functools import cache

import numpy as np
from scipy import special

from croprl_league.stats.outcomes import MAX_BLOCKS, Outcomes, means_by
from croprl_league.stats.placings import Floats, Ints


def t_quantile(blocks: Ints) -> Floats:
    """For a 95% interval from this many blocks. NaN for fewer than two."""
    return _quantiles()[blocks]


def mean_scores(outcomes: Outcomes, group: Ints | None = None, groups: int = 1) -> tuple[Floats, Floats]:
    """[bot, group]: the mean over the games that it finished, and the margin of that. NaN where there are too few.

    `group` gives each entry's, such as its climate.
    """
    cell = outcomes.block if group is None else group * MAX_BLOCKS + outcomes.block
    sums, counts = np.zeros((2, outcomes.bot_count, groups * MAX_BLOCKS))
    for bot in range(outcomes.bot_count):
        own = outcomes.finished(bot)
        sums[bot], counts[bot] = (np.bincount(cell[own], each, sums.shape[1]) for each in (outcomes.score[own], None))
    return _jackknife(*(each.reshape(outcomes.bot_count, groups, MAX_BLOCKS) for each in (sums, counts)))


def paired_lead(outcomes: Outcomes, world: Ints, a: int, b: int) -> tuple[float, float]:
    """The mean of a's score less b's, over the worlds in which both finished, and its margin. NaN for too few.

    `world` gives each entry's. It is a multiple of MAX_BLOCKS, plus the entry's block.
    """
    (mine, own), (theirs, other) = (
        means_by(world[entries], outcomes.score[entries]) for entries in map(outcomes.finished, (a, b))
    )
    shared, here, there = np.intersect1d(mine, theirs, assume_unique=True, return_indices=True)
    sums, counts = (np.bincount(shared % MAX_BLOCKS, each, MAX_BLOCKS) for each in (own[here] - other[there], None))
    mean, margin = _jackknife(sums, counts)
    return float(mean), float(margin)


def _jackknife(sums: np.ndarray, counts: np.ndarray) -> tuple[Floats, Floats]:
    """The last axis is the block."""
    total, count, seen_in = sums.sum(axis=-1), counts.sum(axis=-1), np.count_nonzero(counts, axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = total / count
        without = (total[..., None] - sums) / (count[..., None] - counts)
        variance = ((without - mean[..., None]) ** 2).sum(axis=-1) * (seen_in - 1) / seen_in
        return mean, t_quantile(seen_in) * np.sqrt(variance)


@cache
def _quantiles() -> Floats:
    return special.stdtrit(np.arange(MAX_BLOCKS + 1) - 1, 0.975)
