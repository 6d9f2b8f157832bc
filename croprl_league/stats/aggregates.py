"""One figure for a benchmark of many tasks, and a village's inequality.

The interquartile mean and its stratified bootstrap are those of Agarwal et al. (2021), "Deep Reinforcement Learning at
the Edge of the Statistical Precipice".
"""

import numpy as np

from croprl_league.stats.placings import Floats

RESAMPLES = 4000


def interquartile_mean(scores: Floats) -> Floats:
    """Along the last axis: the mean of the middle half. A score on a quartile counts for the part that lies inside."""
    edges = np.clip(np.linspace(0, 1, scores.shape[-1] + 1), 0.25, 0.75)
    return np.asarray(np.sort(scores) @ np.diff(edges) * 2)


def stratified_interval(scores: Floats) -> tuple[float, float]:
    """The 95% interval of the interquartile mean of `scores` (tasks, seeds), with seeds drawn again within each task.

    Each task draws one seed fewer than it has. With as many, the variance would be too small by that share.
    """
    tasks, seeds = scores.shape
    drawn = np.random.default_rng(0).integers(seeds, size=(RESAMPLES, tasks, seeds - 1))
    means = interquartile_mean(scores[np.arange(tasks)[:, None], drawn].reshape(RESAMPLES, -1))
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def gini(gains: Floats) -> Floats:
    """Along the last axis, of amounts that are 0 or more: 0 if all are equal, and 1 - 1/n if one has everything."""
    gaps, totals = np.abs(gains[..., :, None] - gains[..., None, :]).sum(axis=(-2, -1)), gains.sum(axis=-1)
    return np.asarray(gaps / (2 * gains.shape[-1] * np.where(totals > 0, totals, 1)))
