"""How a farm picks its crops, fitted to the choices that it was seen to make."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from croprl_league.rl.review.compiled.records import PLAN, REASONS
from croprl_league.sim import names
from croprl_league.sim.state import Array

PLANNER = np.eye(REASONS)[PLAN]
# The weights of a farm that has shown nothing yet, and how far real ones may lie from them. In the order of REASONS.
_PRIOR = np.array([0.4, 1.0, 1.0, 1.0, 1.0, 0.7, 0.3, -1.0])
_PRIOR_SPREAD = np.array([1.0, 2.0, 2.0, 2.0, 2.0, 1.0, 1.0, 2.0])


class Style(NamedTuple):
    """A multinomial logit: a crop's appeal is its reasons times `weights`, plus a Gumbel draw."""

    weights: Array = _PRIOR
    reasons: tuple[Array, ...] = ()  # (crops, REASONS) for each choice so far
    choices: tuple[int, ...] = ()  # crop ids, with FALLOW for a month left idle
    calendar: tuple[int, ...] = (names.FALLOW,) * 12

    def after(self, reasons: Array, crop: int, month: int) -> "Style":
        seen, choices = (*self.reasons, reasons), (*self.choices, crop)
        calendar = tuple(crop if at == month % 12 else old for at, old in enumerate(self.calendar))
        return Style(_fit(np.array(seen), np.array(choices), self.weights), seen, choices, calendar)

    @property
    def favourites(self) -> Array:
        planted = [crop for crop in self.choices if crop != names.FALLOW]
        return np.bincount(np.array(planted, int), minlength=names.CROP_ROWS) / (len(planted) + 1)


def _fit(reasons: Array, choices: Array, start: Array) -> Array:
    """The most probable weights, under a Gaussian prior."""
    chosen = reasons[np.arange(len(choices)), choices].sum(axis=0)

    def surprise(weights: Array) -> tuple[float, Array]:
        appeals, stray = reasons @ weights, (weights - _PRIOR) / _PRIOR_SPREAD
        totals = np.logaddexp.reduce(appeals, axis=1)
        expected = np.einsum("nc,ncr->r", np.exp(appeals - totals[:, None]), reasons)
        return totals.sum() - chosen @ weights + stray @ stray / 2, expected - chosen + stray / _PRIOR_SPREAD

    return minimize(surprise, start, jac=True, method="L-BFGS-B", tol=1e-5).x
