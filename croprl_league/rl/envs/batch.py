"""Many games in one call."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from croprl_league.rl.envs import spaces
from croprl_league.rl.envs.games import Games, checked_actions, scores
from croprl_league.rl.envs.schedule import Seed
from croprl_league.sim.state import Array


class BatchEnv:
    """`num_envs` games of `players` seats, stepped together on `threads` cores (0 for all).

    Observation: float32 (num_envs, players, features), named in `FEATURE_NAMES`.
    Action: integers (num_envs, players). `info["action_mask"]`, bool (num_envs, players, 15), tells the legal ones.
    Reward: float64 (num_envs, players), the game's own, in rupees.
    Ending: `terminated` and `truncated` are bool (num_envs, players). A bankrupt seat stays terminated, with rewards
    of 0, until its game ends. A game that ends is replaced in the same step, so its observation and mask are already
    the next game's. `info["final_envs"]` then lists those games, and `final_obs`, `final_scores` and `final_seeds`
    have a row for each.
    """

    def __init__(
        self, num_envs: int, players: int, configuration: Mapping[str, Any] | None = None, *, threads: int = 1
    ) -> None:
        self._games = Games(num_envs, players, configuration, threads)
        self.num_envs, self.players = self._games.count, self._games.players
        self.single_observation_space, self.single_action_space = spaces.observation_space(), spaces.action_space()

    @property
    def seeds(self) -> Array:
        """The seed of each game in progress. Given to `croprl_league.make`, it plays the same world."""
        return self._games.seeds.copy()

    def reset(self, seed: Seed = None) -> tuple[Array, dict[str, Array]]:
        """Game i plays `seed + i`, or `seed[i]`. The seeds of later games follow from those."""
        step = self._games.reset(seed)
        return step.seen, {"action_mask": step.masks}

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Array]]:
        games = self._games
        step = games.step(checked_actions(actions, (self.num_envs, self.players)))
        ended = np.flatnonzero(step.over)
        info = {
            "action_mask": step.masks,
            "final_envs": ended,
            "final_obs": step.seen[ended],
            "final_scores": scores(games.records, ended),
            "final_seeds": games.seeds[ended],
        }
        if len(ended):
            games.restart(ended, step)
        return step.seen, step.rewards, step.terminated, step.truncated, info
