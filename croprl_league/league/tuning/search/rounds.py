"""Chooses each round's candidates. A round is a number of heats, and a heat's candidates play the same seeds."""

from collections.abc import Sequence

import msgspec
import numpy as np
from cmaes import CMA

from croprl_league.league.tuning.search.features import GRID, on_grid
from croprl_league.league.tuning.search.model import Model
from croprl_league.league.tuning.space import Choice, Parameter, Values
from croprl_league.seeds import derive_seed
from croprl_league.stats.placings import Floats

HEAT = 8  # candidates at most. Fewer play when few values are still in the running.
_KEPT = 2  # of a heat's places, for the best of the round before. The rest of that round is dropped.
_GROWTH = 14  # a round plays about one game for this many so far
_MOST_HEATS = 32  # a larger round has more seeds instead, so that the model stays small
_MOST_ROUNDS = 250  # a large budget starts with larger rounds, to keep many workers busy
_FIRST_SPREAD = 0.25
_STRIDE = 0.5  # how far from the middle of the search a new candidate may be
_SCOUTING = 0.5  # the share of heats with a scout
_GENERATIONS = 8  # of CMA-ES on the model, in each round


class Round(msgspec.Struct, frozen=True):
    heats: list[list[Values]]
    seeds: int  # that each heat plays, and no other heat does

    @property
    def tables(self) -> list[list[Values]]:
        """The candidates of each seed, in the order of play."""
        return [heat for heat in self.heats for _ in range(self.seeds)]

    @property
    def games(self) -> int:
        return sum(map(len, self.tables))


class Search:
    """Ask for a round, play it, and tell the results. All that it knows comes from what it was told."""

    def __init__(self, space: Sequence[Parameter], budget: int, seed: int) -> None:
        self.space, self.model, self.games = space, Model(space), 0
        self._budget, self._seed = budget, seed
        self._start = self._leader = self.point({one.name: one.start for one in space})
        self._latest = np.empty((0, len(space)))  # the last round's points, best first
        self._is_choice = np.array([isinstance(one, Choice) for one in space])

    @property
    def leader(self) -> Values:
        """The values that seem best so far."""
        return self._values(self._leader)

    def ask(self) -> Round | None:
        """None once the budget is spent."""
        size = max(HEAT, self.games // _GROWTH, self._budget // _MOST_ROUNDS)
        if not (wanted := min(size, self._budget - self.games) // HEAT):
            return None
        seeds = -(-wanted // _MOST_HEATS)
        heats, chance = wanted // seeds, self._chance("candidates")
        kept = np.vstack([self._leader, self._latest[: heats * _KEPT - 1]])
        kept = np.resize(kept, (heats, _KEPT, len(self.space)))
        new = self._challengers(heats * (HEAT - _KEPT), chance).reshape(heats, HEAT - _KEPT, -1)
        return Round([self._heat(points, chance) for points in np.hstack([kept, new])], seeds)

    def tell(self, played: Round, merits: Sequence[Floats]) -> None:
        """`merits` has one for each candidate of each of the round's tables. More is better."""
        means = [np.mean(merits[at : at + played.seeds], axis=0) for at in range(0, len(merits), played.seeds)]
        points = np.array([np.resize(list(map(self.point, heat)), (HEAT, len(self.space))) for heat in played.heats])
        self.model.learn(points, np.array([np.resize(heat, HEAT) for heat in means]), played.seeds)
        self.games += played.games
        points = np.concatenate(points)
        self._latest = points[np.argsort(-self.model.predict(points), kind="stable")]
        if self.model.weights.any():
            self._leader = self._best_point(self._chance("leader"))

    def point(self, values: Values) -> Floats:
        return np.array([one.position(values[one.name]) for one in self.space])

    def _heat(self, points: Floats, chance: np.random.Generator) -> list[Values]:
        """No values play a seed twice. A scout tries any value of one parameter, in case the model is wrong."""
        is_scouting = chance.random() < _SCOUTING
        while True:
            if is_scouting:
                points[-1, chance.integers(len(self.space))] = chance.random()
            heat = list({repr(values): values for values in map(self._values, points)}.values())
            if len(heat) > 1:
                return heat
            is_scouting = True

    def _challengers(self, count: int, chance: np.random.Generator) -> Floats:
        """Thompson sampling: each is the best under one guess at the truth, so the clearly poor are not tried again."""
        if not self.model.weights.any():  # nothing is known: look near the original, and then everywhere
            spread = np.where(self._is_choice | (self.games > 0), 1, _FIRST_SPREAD)
            return _reflected(self._start + spread * _mirrored(chance, count, len(self.space)))
        guesses = self.model.draw(_mirrored(chance, count, self.model.features.count))
        allowed = self._around((self._latest.mean(axis=0) + self._leader) / 2, _STRIDE)
        return self.model.features.climb(self._leader, guesses, allowed, chance.permutation(len(self.space)))

    def _best_point(self, chance: np.random.Generator) -> Floats:
        """The model's best point among those near enough to the last round for the model to be trusted."""
        middle, radius = self._latest.mean(axis=0), 1.5 * self._latest.std(axis=0) + 0.02
        best, optimiser = self._latest[0], CMA(np.zeros(len(middle)), 0.5, seed=int(chance.integers(2**32)))
        for _ in range(_GENERATIONS):
            steps = np.array([optimiser.ask() for _ in range(optimiser.population_size)])
            points = np.vstack([(middle + radius * steps.clip(-1, 1)).clip(0, 1), best])
            heights = self.model.predict(points)
            optimiser.tell(list(zip(steps, -heights[:-1], strict=True)))
            best = points[heights.argmax()]
        order = np.tile(chance.permutation(len(middle)), 2)
        return self.model.features.climb(best, self.model.weights[None], self._around(middle, radius), order)[0]

    def _around(self, middle: Floats, radius: Floats | float) -> np.ndarray:
        """(parameters, grid): the places within the radius. Any choice is near any other."""
        return (radius >= np.abs(GRID - middle[:, None]).T).T | self._is_choice[:, None]

    def _values(self, point: Floats) -> Values:
        """A parameter that has not moved keeps its value to the last digit."""
        places = zip(self.space, on_grid(point), on_grid(self._start), strict=True)
        return {one.name: one.start if at == start else one.value(float(GRID[at])) for one, at, start in places}

    def _chance(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(derive_seed(self._seed, f"{purpose} after {self.games}"))


def _mirrored(chance: np.random.Generator, rows: int, columns: int) -> Floats:
    """Standard normal rows in opposite pairs, which tell more than independent ones."""
    half = chance.standard_normal((rows // 2, columns))
    return np.stack([half, -half], axis=1).reshape(rows, columns)


def _reflected(positions: Floats) -> Floats:
    return 1 - np.abs(positions % 2 - 1)
