"""How well any values play, as far as the games so far can tell: a Bayesian regression on `Features`.

Only differences within a heat count, since its candidates shared their seeds, and so most of their luck.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from croprl_league.league.tuning.search.features import Features
from croprl_league.league.tuning.search.noise import heat_covariances
from croprl_league.league.tuning.space import Choice, Parameter
from croprl_league.stats.placings import Floats

_CHOICES_APART = 0.3  # as a distance along a range
# In variances of the merits. Too small a prior takes effects for noise, and so only grows smaller.
_FIRST_PRIOR, _LEAST_PRIOR = 20, 3


class Model:
    def __init__(self, space: Sequence[Parameter]) -> None:
        self.features = Features(space)
        self.weights = np.zeros(self.features.count)  # their posterior mean
        self._spread = np.eye(self.features.count)  # the posterior covariance is spread.T @ spread
        self._is_choice = np.array([isinstance(one, Choice) for one in space])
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
        apart = np.abs(points[:, :, None] - points[:, None])
        apart = np.where(self._is_choice, _CHOICES_APART * (apart > 0), apart)
        self._rounds.append((apart, features, merits, np.full(len(points), seeds)))
        if not self._relevance.any():
            self._relevance += _FIRST_PRIOR * merits.var()
        if self._relevance.any():  # else every candidate so far has played alike
            self._fit(*self._whitened())

    def _whitened(self) -> tuple[Floats, Floats]:
        """Features and merits of all games, scaled so that their noise is independent with a variance of 1."""
        apart, features, merits, seeds = (np.concatenate(part) for part in zip(*self._rounds, strict=True))
        self._relevance *= max(1, _LEAST_PRIOR * merits.var() / self._relevance.sum())
        errors = (merits - features @ self.weights) * np.sqrt(seeds)[:, None]
        covariances = heat_covariances(apart, errors, 1e-7 * self._relevance.mean()) / seeds[:, None, None]
        whitening = np.linalg.inv(np.linalg.cholesky(covariances))
        return np.concatenate(whitening @ features), (whitening @ merits[..., None]).ravel()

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
