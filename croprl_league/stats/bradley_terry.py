"""Bradley-Terry ratings, with 95% intervals that treat a seed's games as one piece of evidence.

A bot rated d points above another finishes above it with probability 1 / (1 + 10 ** (-d / 400)). A game of several
seats counts as all its pairs (Azari Soufiani, Parkes and Xia). The intervals come from the cluster-robust "sandwich"
variance with Student's t. benchmarks/verdicts.py measures how well they cover with few seeds.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, optimize, special

from croprl_league.stats.means import t_quantile
from croprl_league.stats.outcomes import MAX_BLOCKS, Outcomes
from croprl_league.stats.placings import Floats, Ints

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


def rate(outcomes: Outcomes, anchors: np.ndarray | None = None) -> Ratings:
    """`anchors` marks the bots whose mean rating is AVERAGE. If it marks none, that is the mean of all."""
    count, points = outcomes.bot_count, outcomes.points
    anchors = anchors if anchors is not None and anchors.any() else np.ones(count, bool)
    strength = np.zeros(count)
    for _ in range(2):  # the second pass is scaled by the curvature at the first one's answer, and so is precise
        strength = _fit(points, strength, _covariance_root(points, strength))
    root = _covariance_root(points, strength)
    anchored = root - root[anchors].mean(axis=0)
    surprises, seen = _surprises(outcomes, strength)
    deviations = (surprises @ root) @ anchored.T  # how far each block moves each strength
    resampled, independent, seen_in = deviations.T @ deviations, anchored @ anchored.T, seen.sum(axis=0)

    def margin(resampled: Floats, independent: Floats, seen_in: Ints) -> Floats:
        # Seeds that all agree show no spread, so the model's own error is the floor.
        t = t_quantile(seen_in)
        floor = np.where(seen_in < _FEW_SEEDS, t, special.ndtri(0.975)) * np.sqrt(independent)
        return POINTS_PER_LOGIT * np.maximum(t * np.sqrt(resampled) * seen_in / np.maximum(seen_in - 1, 1), floor)

    return Ratings(
        rating=AVERAGE + POINTS_PER_LOGIT * (strength - strength[anchors].mean()),
        margin=margin(resampled.diagonal(), independent.diagonal(), seen_in),
        gap_margin=margin(_gap_variance(resampled), _gap_variance(independent), np.minimum.outer(seen_in, seen_in)),
        points=points,
    )


def _surprises(outcomes: Outcomes, strength: Floats) -> tuple[Floats, np.ndarray]:
    """[block, bot]: its points less those that the strengths predict, and whether it played there."""
    (first, second, won), count = outcomes.pairs, outcomes.bot_count
    surprise = won - special.expit(strength[:, None] - strength)[outcomes.bot[first], outcomes.bot[second]]
    cell, size = outcomes.block * count + outcomes.bot, MAX_BLOCKS * count
    totals = (np.bincount(cell[first], surprise, size) - np.bincount(cell[second], surprise, size)).reshape(-1, count)
    seen = np.bincount(cell, minlength=size).reshape(-1, count) > 0
    return totals - seen * totals.sum(axis=0) / np.maximum(seen.sum(axis=0), 1), seen  # less the prior's steady pull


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
