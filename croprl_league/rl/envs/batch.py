"""Many games in one call."""

from collections.abc import Mapping
from typing import Any

from croprl_league.rl.envs import spaces
from croprl_league.rl.envs.actions import checked_actions
from croprl_league.rl.envs.games import Games
from croprl_league.rl.envs.schedule import Seed
from croprl_league.rl.envs.setups import Opponents, choose_setup
from croprl_league.rl.envs.steps import scores
from croprl_league.sim.state import Array


class BatchEnv:
    """`num_envs` games, stepped together on `threads` cores (0 for all). You play the first `players` seats of each.

    Each of `opponents` takes one more seat: "routine", an exported policy, any other bot, or a list to draw one from
    for each game. A `task` of the benchmark sets the configuration and the seats. `forum` adds bookings.

    Observation: float32 (num_envs, players, features), named in `FEATURE_NAMES`.
    Action: integers (num_envs, players). `info["action_mask"]`, bool (num_envs, players, actions), has the legal ones.
    Reward: float64 (num_envs, players), the game's own, in rupees.
    Ending: `terminated` and `truncated` are bool (num_envs, players). A bankrupt seat stays terminated, with rewards
    of 0, until the game ends or all your seats are out. The game is then replaced in the same step, so its observation
    and mask are already the next game's. `info["final_envs"]` lists those games, and `final_obs`, `final_scores` and
    `final_seeds` have a row for each.
    """

    def __init__(
        self,
        num_envs: int,
        players: int | None = None,
        configuration: Mapping[str, Any] | None = None,
        *,
        opponents: Opponents = None,
        task: str | None = None,
        forum: bool = False,
        threads: int = 1,
        sandbox: bool = True,
    ) -> None:
        setup = choose_setup(players, configuration, opponents, task)
        self._games = Games(num_envs, setup, forum=forum, threads=threads, sandbox=sandbox)
        self.num_envs, self.players = self._games.count, setup.learners
        self.single_observation_space = spaces.observation_space(forum)
        self.single_action_space = spaces.action_space(forum)

    @property
    def seeds(self) -> Array:
        """The seed of each game in progress. Given to `croprl_league.make`, it plays the same world."""
        return self._games.seeds.copy()

    def reset(self, seed: Seed = None) -> tuple[Array, dict[str, Array]]:
        """Game 0 plays `seed` and the others hashes of it, or game i plays `seed[i]`. Later games follow from those."""
        step = self._games.reset(seed)
        return step.seen, {"action_mask": step.masks}

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Array]]:
        games = self._games
        step = games.step(checked_actions(actions, (self.num_envs, self.players)))
        (ended,) = step.over.nonzero()
        info = {
            "final_envs": ended,
            "final_obs": step.seen[ended],
            "final_scores": scores(games.records, ended, self.players),
            "final_seeds": games.seeds[ended],
        }
        if len(ended):
            step = games.restart(ended)
        return step.seen, step.rewards, step.terminated, step.truncated, info | {"action_mask": step.masks}

    def close(self) -> None:
        """End any opponents' processes."""
        self._games.close()
