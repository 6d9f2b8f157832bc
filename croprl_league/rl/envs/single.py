"""CropRL-v0: one seat for Gymnasium, alone or against bots."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from croprl_league.errors import InputError
from croprl_league.rl.envs import spaces
from croprl_league.rl.envs.games import Games
from croprl_league.rl.envs.rendering import checked_render_mode, render_seat
from croprl_league.rl.envs.setups import Opponents, choose_setup
from croprl_league.sim.state import Array


class CropRLEnv(gymnasium.Env[Array, Any]):
    """You farm in seat 0. `opponents`, `task` and `forum` are as for BatchEnv.

    Observation: the feature vector. Action: an id, or anything else that a bot may return; `action_masks()` and
    `info["action_mask"]` tell the legal ids. Reward: the game's own, in rupees.
    Ending: terminated by the last month or by bankruptcy, and truncated only by `episodeSteps`.
    """

    metadata = {"name": "CropRL-v0", "render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 - as in Gymnasium

    def __init__(
        self,
        opponents: Opponents = None,
        configuration: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        sandbox: bool = True,
        task: str | None = None,
        forum: bool = False,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space, self.action_space = spaces.observation_space(forum), spaces.action_space(forum)
        setup = choose_setup(1, configuration, opponents, task)
        self._games = Games(1, setup, forum=forum, sandbox=sandbox, keep_episodes=forum)
        self._mask: Array | None = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        step, playing = self._games.reset(seed), int(self._games.seeds[0])
        super().reset(seed=None if seed is None else playing)
        self._mask = step.masks[0, 0]
        return step.seen[0, 0], {"action_mask": self._mask.view(np.int8), "seed": playing}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        seen, masks, rewards, terminated, truncated, _ = self._games.step_one([action])
        self._mask = masks[0, 0]
        return (
            seen[0, 0],
            rewards.item(),
            terminated.item(),
            truncated.item(),
            {"action_mask": self._mask.view(np.int8)},
        )

    def action_masks(self) -> Array:
        """Bool (actions,), as sb3-contrib asks for it. The one in `info` is int8, as `action_space.sample` takes it."""
        if self._mask is None:
            raise InputError("Call reset() before action_masks().")
        return self._mask

    def render(self) -> Any:
        return render_seat(self._games, 0, 0) if self.render_mode else None

    def close(self) -> None:
        self._games.close()
