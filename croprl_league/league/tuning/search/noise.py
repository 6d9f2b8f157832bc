"""How much of their luck two candidates share when they play one seed.

Some parameters barely disturb a game, and others send it down another path. Learning which is which lets a small, sure
effect of one show through the noise of another.
"""

import numpy as np
from scipy.optimize import nnls

from croprl_league.stats.placings import Floats

_SEEDS_LUCK = 1e4  # times the rest: large enough that only differences within a heat count
_OWN_SHARE = 0.2  # of the noise, expected to be there however alike two candidates are
_PRIOR_PAIRS, _PRIOR_SHARE = 30, 0.15  # how strongly each parameter is expected to be as noisy as any other


def heat_covariances(apart: Floats, errors: Floats, least: float) -> Floats:
    """(heats, candidates, candidates), from `apart` (heats, candidates, candidates, parameters) and the model's errors.

    The variance of a difference grows in step with the distance along each parameter, as in a Brownian motion. The
    rates are fitted to the later half of the heats, which are nearest to where the search is now.
    """
    recent, (one, other) = slice(-max(6, len(errors) // 2), None), np.triu_indices(errors.shape[1], 1)
    halves = ((errors[recent, one] - errors[recent, other]) ** 2 / 2).ravel()
    distances = np.column_stack([np.concatenate(apart[recent, one, other]), np.ones(len(halves))])
    level, usual = halves.mean() + least, distances.mean(axis=0) + 0.01
    prior = np.append(np.full(apart.shape[-1], (1 - _OWN_SHARE) / usual[:-1].sum()), _OWN_SHARE)
    pull = np.sqrt(_PRIOR_PAIRS) * np.diag(usual)
    basis, triangle = np.linalg.qr(np.vstack([distances, pull]))  # nnls is slow on many rows
    fitted = nnls(triangle, basis.T @ np.append(halves / level, pull @ prior))[0]
    rates = (1 - _PRIOR_SHARE) * fitted + _PRIOR_SHARE * prior
    return level * (_SEEDS_LUCK + rates[-1] * np.eye(errors.shape[1]) - apart @ rates[:-1])
