"""How well any values play, as far as the games so far can tell: a Bayesian regression on `Features`.

Only differences within a heat count, since its candidates shared their seeds, and so most of their luck.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from croprl_league.league.tuning.search.features import Features
from croprl_league.league.tuning.space import Choice, Parameter
from croprl_league.stats.placings import Floats

# Variances, relative to each other, of what one game tells of one candidate.
_OWN_LUCK = 0.2
_NEIGHBOURS_LUCK = 2.0  # which candidates share as far as their values are alike
_SEEDS_LUCK = 1e4  # which the whole heat shares
_MISFIT = 25.0  # for each squared distance from where the search is now: the curves need only be right there
_LUCK_REACH = 0.4
_HOPELESS = 2.0  # standard deviations below the latest candidates, from where a candidate counts for ever less
_TAILS = 6  # degrees of freedom of a heat's noise


class Model:
    def __init__(self, space: Sequence[Parameter]) -> None:
        self.features = Features(space)
        self.weights = np.zeros(self.features.count)  # their posterior mean
        self._spread = np.eye(self.features.count)  # the posterior covariance is spread.T @ spread
        self._reach = np.array([0.1 if isinstance(one, Choice) else 1 for one in space])
        self._relevance, self._interplay = np.zeros(len(space)), 0.3  # of the prior, and learnt as it goes
        self._rounds: list[tuple[Floats, Floats, Floats, Floats]] = []

    def predict(self, points: Floats) -> Floats:
        return self.features(points) @ self.weights

    def gains(self, points: Floats, over: Floats) -> tuple[Floats, Floats]:
        """How much better each point is than the point `over`, and the standard deviation of that."""
        contrasts = self.features(points) - self.features(over[None])
        return contrasts @ self.weights, np.linalg.norm(contrasts @ self._spread.T, axis=1)

    def draw(self, normals: Floats) -> Floats:
        """Weights that might be the true ones: a row for each row of standard normal numbers."""
        return self.weights + normals @ self._spread

    def learn(self, points: Floats, merits: Floats, seeds: int) -> None:
        """One more round: `points` (heats, candidates, parameters), and their mean `merits` over `seeds` games."""
        merits = merits - merits.mean(axis=1, keepdims=True)
        features = self.features(np.concatenate(points)).reshape(*merits.shape, -1)
        self._rounds.append((points, features, merits, np.full(len(points), seeds)))
        if not self._relevance.any():
            self._relevance += 4 * merits.var()
        if self._relevance.any():  # else every candidate so far has played alike
            self._fit(*self._whitened())

    def _whitened(self) -> tuple[Floats, Floats]:
        """Features and merits of all games, scaled so that their noise is independent with a variance of 1."""
        points, features, merits, seeds = (np.concatenate(part) for part in zip(*self._rounds, strict=True))
        latest, size, matters = self._rounds[-1][0], merits.shape[1], np.sqrt(self._relevance / self._relevance.mean())
        expected = features @ self.weights
        errors = merits - expected + expected.mean(axis=1, keepdims=True)

        own = _OWN_LUCK + _MISFIT * ((points - latest.mean(axis=(0, 1))) ** 2 * self._reach * matters).mean(axis=2)
        if len(self._rounds) > 2 and (recent := errors[-max(12, len(errors) // 3) :].std()):
            own += ((np.median(expected[-len(latest) :]) - expected).clip(0) / (_HOPELESS * recent)) ** 2
        apart = np.sqrt((points[:, :, None] - points[:, None]) ** 2 @ matters)
        covariance = own[..., None] * np.eye(size) + _NEIGHBOURS_LUCK * np.exp(-apart / _LUCK_REACH) + _SEEDS_LUCK
        whitening = np.linalg.inv(np.linalg.cholesky(covariance / seeds[:, None, None]))

        noises = ((whitening @ errors[..., None]) ** 2).sum(axis=(1, 2)) / (size - 1)
        noises = (_TAILS * noises.mean() + (size - 1) * noises) / (_TAILS + size - 1)
        whitening /= np.sqrt(noises + 1e-6 * self._relevance.mean())[:, None, None]  # exact games would give 0
        return np.concatenate(whitening @ features), (whitening @ (errors + expected)[..., None]).ravel()

    def _fit(self, features: Floats, merits: Floats) -> None:
        shapes, mean = self.features, self._relevance.mean()
        curves = self._relevance[shapes.owner]
        prior = np.concatenate([curves, self._interplay * np.sqrt(curves[shapes.left] * curves[shapes.right])])
        root = linalg.cholesky(features.T @ features + np.diag(1 / prior), lower=True)
        self._spread = linalg.lapack.dtrtri(root, lower=True)[0]
        self.weights = self._spread.T @ (self._spread @ (features.T @ merits))

        # One step of MacKay's evidence update, so that a parameter that does little is expected to do little.
        squares, settled = self.weights**2, (1 - (self._spread**2).sum(axis=0) / prior).clip(0)
        own, products = slice(shapes.curves), slice(shapes.curves, None)
        self._relevance = np.bincount(shapes.owner, squares[own]) + mean / 2
        self._relevance /= np.bincount(shapes.owner, settled[own]) + 1
        self._interplay *= ((squares / prior)[products].sum() + 1) / (settled[products].sum() + 1)
