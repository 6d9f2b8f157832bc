"""Bradley-Terry ratings and mean scores, with 95% intervals that are resampled by seed.

A bot rated d points above another finishes above it with probability 1 / (1 + 10 ** (-d / 400)). A game of several
seats counts as all its pairs (Azari Soufiani, Parkes and Xia). The intervals come from the cluster jackknife with
Student's t (see MacKinnon, Nielsen and Webb). benchmarks/verdicts.py measures how well they cover with few seeds.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, optimize, special

from croprl_league.stats.outcomes import Outcomes
from croprl_league.stats.placings import FORFEIT, Floats, Ints

AVERAGE = 1500.0
POINTS_PER_LOGIT = 400 / np.log(10)
PRIOR_SPREAD = 500.0  # points; a weak normal prior, which keeps an unbeaten bot's rating finite
_PRIOR_PRECISION = (POINTS_PER_LOGIT / PRIOR_SPREAD) ** 2
_FEW_SEEDS = 6  # with fewer, even a clean sweep happens by luck over 5% of the time


@dataclass(frozen=True)
class Ratings:
    """By bot. A margin is half the width of a 95% interval, and NaN for a bot with fewer than two seeds."""

    rating: Floats
    margin: Floats
    gap_margin: Floats  # [a, b]: the margin of a's rating less b's
    points: Floats  # see Outcomes.points

    def told_apart(self) -> np.ndarray:
        """[a, b]: whether the interval of their difference leaves out zero."""
        return np.abs(self.rating[:, None] - self.rating) > self.gap_margin


def rate(outcomes: Outcomes) -> Ratings:
    count, blocks = outcomes.bot_count, outcomes.blocks()
    points = sum((block.points() for block in blocks), np.zeros((count, count)))
    strength = np.zeros(count)
    for _ in range(2):  # the second pass is scaled by the curvature at the first one's answer, and so is precise
        strength = _fit(points, strength, _covariance_root(points, strength))
    root = _covariance_root(points, strength)
    refits = np.array([_fit(points - block.points(), strength, root) for block in blocks])
    deviations = refits - refits.mean(axis=0)
    resampled = deviations.T @ deviations * (len(blocks) - 1) / len(blocks)
    centred = root - root.mean(axis=0)
    independent = centred @ centred.T
    seen_in = np.sum([np.bincount(block.bot, minlength=count) > 0 for block in blocks], axis=0)

    def margin(resampled: Floats, independent: Floats, seen_in: Ints) -> Floats:
        # Seeds that all agree leave the jackknife nothing to vary, so the model's own error is the floor.
        t = _t_quantile(seen_in)
        floor = np.where(seen_in < _FEW_SEEDS, t, special.ndtri(0.975)) * np.sqrt(independent)
        return POINTS_PER_LOGIT * np.maximum(t * np.sqrt(resampled), floor)

    return Ratings(
        rating=AVERAGE + POINTS_PER_LOGIT * strength,
        margin=margin(resampled.diagonal(), independent.diagonal(), seen_in),
        gap_margin=margin(_gap_variance(resampled), _gap_variance(independent), np.minimum.outer(seen_in, seen_in)),
        points=points,
    )


def mean_scores(outcomes: Outcomes) -> tuple[Floats, Floats]:
    """Each bot's mean over the games that it finished, and the margin of that. NaN where there are too few."""
    blocks = outcomes.where(outcomes.score != FORFEIT).blocks()
    sums = np.array([np.bincount(block.bot, block.score, outcomes.bot_count) for block in blocks])
    counts = np.array([np.bincount(block.bot, minlength=outcomes.bot_count) for block in blocks])
    seen_in = np.count_nonzero(counts, axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = sums.sum(axis=0) / counts.sum(axis=0)
        without = (sums.sum(axis=0) - sums) / (counts.sum(axis=0) - counts)
        variance = ((without - mean) ** 2).sum(axis=0) * (seen_in - 1) / seen_in
        return mean, _t_quantile(seen_in) * np.sqrt(variance)


def _fit(points: Floats, start: Floats, root: Floats) -> Floats:
    winner, loser = np.nonzero(points)
    return fit_strengths(winner, loser, points[winner, loser], start, root)


def fit_strengths(winner: Ints, loser: Ints, weight: Floats, start: Floats, root: Any) -> Floats:
    """The most probable strengths, in logits, where each winner took `weight` points from its loser.

    Steps are taken along the matrix `root`, dense or sparse, which should make the problem nearly round.
    """
    count = len(start)

    def cost(step: Floats) -> tuple[float, Floats]:
        strength = start + root @ step
        log_chance = special.log_expit(strength[winner] - strength[loser])
        pull = weight * np.expm1(log_chance)
        slope = np.bincount(winner, pull, count) - np.bincount(loser, pull, count) + _PRIOR_PRECISION * strength
        return _PRIOR_PRECISION * (strength @ strength) / 2 - (weight * log_chance).sum(), slope @ root

    found = optimize.minimize(cost, np.zeros(count), jac=True, method="L-BFGS-B", options={"ftol": 0, "gtol": 1e-4})
    strength = start + root @ found.x
    return strength - strength.mean()


def _covariance_root(points: Floats, strength: Floats) -> Floats:
    """R, where R R' is the covariance that the strengths would have if all pairs were independent."""
    chance = special.expit(strength[:, None] - strength)
    information = (points + points.T) * chance * chance.T
    curvature = np.diag(information.sum(axis=1) + _PRIOR_PRECISION) - information
    return linalg.solve_triangular(linalg.cholesky(curvature), np.eye(len(strength)))


def _gap_variance(covariance: Floats) -> Floats:
    return np.maximum(covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance, 0)


def _t_quantile(blocks: Ints) -> Floats:
    """NaN for fewer than two blocks."""
    return special.stdtrit(np.arange(blocks.max() + 1) - 1, 0.975)[blocks]
