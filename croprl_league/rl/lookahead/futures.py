"""Possible futures of a game, from what one seat knows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from croprl_league.config.packing import unopened_game
from croprl_league.config.resolve import resolve
from croprl_league.config.schema import MAX_MONTHS
from croprl_league.errors import InputError, whole_number
from croprl_league.games.croprl.observations import restore_view
from croprl_league.rl.compiled import rollouts
from croprl_league.rl.envs.actions import checked_actions
from croprl_league.rl.envs.steps import MAX_GAMES, observe, scores
from croprl_league.rl.lookahead.hidden_state import guess_hidden
from croprl_league.seeds import MAX_SEED
from croprl_league.sim import engine, names
from croprl_league.sim.state import GAME, Array

_RAW = np.dtype((np.void, GAME.itemsize))  # numpy copies records field by field, and plain bytes many times faster


class Futures:
    """A batch of games that are alike in all that one seat knows, and differ in the rest.

    `games` (n,) holds the simulator's records. A bot that knows better than the guesses may change them in place.
    """

    def __init__(self, games: Array) -> None:
        if not len(games):
            raise InputError("A batch of futures needs at least one game.")
        self.games, self.players = games, int(games["players"][0])

    @classmethod
    def from_observation(
        cls, obs: Mapping[str, Any], config: Mapping[str, Any], samples: int = 1, seed: int | None = None
    ) -> "Futures":
        """Each sample has its own guess at the neighbours' secrets, and its own luck. `seed` decides both."""
        try:
            game = unopened_game(config, len(obs["farms"]))
            restore_view(game, obs)
        except KeyError as error:
            raise InputError(f"{error} is missing. Pass the two arguments that your bot was called with.") from None
        games, rng = cls(game).repeat(samples).games, np.random.default_rng(seed)
        guess_hidden(games, obs["player"], rng)
        rollouts.value_guessed_farms(games, int(obs["player"]))
        engine.reseed_games(games, rng.integers(MAX_SEED, size=len(games)))
        return cls(games)

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, which: Any) -> "Futures":
        """A copy of some of the games, by index, slice or mask."""
        return Futures(self.games.view(_RAW)[np.arange(len(self))[which].reshape(-1)].view(GAME))

    def copy(self) -> "Futures":
        """A copy has the same luck, so any difference between the two comes from how they are played."""
        return self[:]

    def repeat(self, times: int) -> "Futures":
        """This many copies of the whole batch, one after another."""
        times = whole_number("The number of copies", times, 1, MAX_GAMES // len(self))
        return self[np.tile(np.arange(len(self)), times)]

    def routine_actions(self) -> Array:
        """What a plain farmer would do in each seat: (n, players)."""
        chosen = np.empty((len(self), self.players), np.int64)
        rollouts.routine_actions(self.games, chosen, 0)
        return chosen

    def step(self, actions: Any) -> Array:
        """Play one step of `actions` (n, players) and return its rewards. A game that has ended stays as it is."""
        engine.step_games(self.games, checked_actions(actions, (len(self), self.players)))
        return self.games["farms"]["reward"][:, : self.players].copy()

    def roll(self, until_month: int = MAX_MONTHS) -> Array:
        """Play the routine in each seat until `months_elapsed` reaches this, or the end. Returns summed rewards."""
        before = self.scores()
        until_month = whole_number("until_month", until_month, 0, 10**9)
        rollouts.roll_games(self.games, until_month, np.empty(self.players, np.int64))
        return self.scores() - before

    def scores(self) -> Array:
        """(n, players). Yours is exact, and the neighbours' rest on guesses."""
        return scores(self.games, np.arange(len(self)), self.players)

    def observe(self) -> tuple[Array, Array]:
        """Features (n, players, features) and action masks (n, players, 15), as BatchEnv gives them."""
        return observe(self.games)

    def done(self) -> Array:
        return self.games["ending"] != names.RUNNING


def _load_kernels() -> None:
    """A confined bot can't write numba's cache, and its clock is running, so every kernel is called once now."""
    futures = Futures(unopened_game(resolve({"maxMonths": 1}, 0), 1))
    engine.open_games(futures.games, np.zeros(1, np.int64))
    engine.reseed_games(futures.games, np.random.default_rng(0).integers(1, size=1))
    rollouts.value_guessed_farms(futures.games, 0)
    futures.step(futures.routine_actions())
    futures.roll()
    futures.observe()


_load_kernels()
