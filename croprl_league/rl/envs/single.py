"""CropRL-v0: one seat for Gymnasium, alone or against bots."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np

from croprl_league.errors import InputError
from croprl_league.rl.envs import spaces
from croprl_league.rl.envs.games import Games, observe
from croprl_league.rl.envs.opponents import Opponent
from croprl_league.rl.envs.rendering import checked_render_mode, render_seat
from croprl_league.rl.envs.versus import Versus
from croprl_league.sim.state import Array


class CropRLEnv(gymnasium.Env[Array, Any]):
    """You farm in seat 0. Each of `opponents` is a bundled bot's name, a bot's path, or a function.

    Observation: the feature vector. Action: an id, or anything else that a bot may return; `action_masks()` and
    `info["action_mask"]` tell the legal ids. Reward: the game's own, in rupees.
    Ending: terminated by the last month or by bankruptcy, and truncated only by `episodeSteps`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 - Gymnasium declares it so

    def __init__(
        self,
        opponents: Opponent | Sequence[Opponent] = (),
        configuration: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        sandbox: bool = True,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space, self.action_space = spaces.observation_space(), spaces.action_space()
        # Alone, no one needs dicts or a forum, and the bare arrays are several times faster.
        self._game = Versus(opponents, configuration, sandbox) if opponents else Games(1, 1, configuration)
        self._chosen = np.zeros((1, 1), np.int64)
        self._mask: Array | None = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        if isinstance(self._game, Games):
            seen, masks, *_ = self._game.reset(seed)
            playing = int(self._game.seeds[0])
        else:
            self._game.reset(seed)
            (seen, masks), playing = observe(self._game.episode.games), self._game.episode.seed
        super().reset(seed=None if seed is None else playing)
        self._mask = masks[0, 0]
        return seen[0, 0], {"action_mask": self._mask.view(np.int8), "seed": playing}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if isinstance(self._game, Games):
            self._chosen[0, 0] = spaces.action_id(action)
            step = self._game.step(self._chosen)
            seen, masks = step.seen, step.masks
            outcome = step.rewards.item(), step.terminated.item(), step.truncated.item()
        else:
            outcome = self._game.step(action)
            seen, masks = observe(self._game.episode.games)
        self._mask = masks[0, 0]
        return seen[0, 0], *outcome, {"action_mask": self._mask.view(np.int8)}

    def action_masks(self) -> Array:
        """Bool (15,), as sb3-contrib asks for it. The one in `info` is int8, as `action_space.sample` takes it."""
        if self._mask is None:
            raise InputError("Call reset() before action_masks().")
        return self._mask

    def render(self) -> Any:
        if not self.render_mode:
            return None
        return render_seat(self._game, 0, 0) if isinstance(self._game, Games) else self._game.dashboard()

    def close(self) -> None:
        if isinstance(self._game, Versus):
            self._game.close()
