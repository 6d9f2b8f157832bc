"""CropRL-v0 for `gymnasium.make_vec`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from croprl_league.errors import InputError, choose
from croprl_league.rl.envs import spaces
from croprl_league.rl.envs.actions import checked_actions
from croprl_league.rl.envs.games import Games
from croprl_league.rl.envs.rendering import checked_render_mode, render_seat
from croprl_league.rl.envs.setups import Opponents, choose_setup
from croprl_league.rl.envs.single import CropRLEnv
from croprl_league.rl.envs.steps import Step
from croprl_league.sim.state import Array


class CropRLVectorEnv(VectorEnv[Array, Array, Array]):
    """Gives just what a SyncVectorEnv of CropRL-v0 would, in each of Gymnasium's three autoreset modes."""

    def __init__(
        self,
        num_envs: int,
        opponents: Opponents = None,
        configuration: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        sandbox: bool = True,
        task: str | None = None,
        forum: bool = False,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
    ) -> None:
        if not isinstance(autoreset_mode, AutoresetMode):
            autoreset_mode = AutoresetMode(choose("autoreset_mode", autoreset_mode, (m.value for m in AutoresetMode)))
        setup = choose_setup(1, configuration, opponents, task)
        self._games = Games(num_envs, setup, forum=forum, threads=threads, sandbox=sandbox, consecutive_seeds=True)
        self.num_envs, self.render_mode = self._games.count, checked_render_mode(render_mode)
        self.metadata = CropRLEnv.metadata | {"autoreset_mode": autoreset_mode}
        self.single_observation_space = spaces.observation_space(forum)
        self.single_action_space = spaces.action_space(forum)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._over = np.zeros(self.num_envs, bool)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise InputError(f"reset_mask must be {self.num_envs} booleans.")
        step = self._games.reset(seed, None if chosen.all() else np.flatnonzero(chosen))
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        self._over &= ~chosen
        return step.seen[:, 0], self._info(step, chosen)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        step = self._games.step(checked_actions(actions, (self.num_envs,)).reshape(-1, 1))
        mode, fresh, final = self.metadata["autoreset_mode"], np.zeros(self.num_envs, bool), {}
        if mode == AutoresetMode.NEXT_STEP:
            fresh = self._over
            step.terminated[fresh] = step.truncated[fresh] = False
        elif mode == AutoresetMode.SAME_STEP and step.over.any():
            fresh, final = step.over, _final_info(step)
        if fresh.any():
            step = self._games.restart(np.flatnonzero(fresh))
        self._over = step.over & ~fresh
        info = self._info(step, fresh) | final
        return step.seen[:, 0], step.rewards[:, 0], step.terminated[:, 0], step.truncated[:, 0], info

    def action_masks(self) -> Array:
        """Bool (num_envs, actions)."""
        if not self._games.started:
            raise InputError("Call reset() before action_masks().")
        return self._masks

    def render(self) -> Any:
        return tuple(render_seat(self._games, index, 0) for index in range(self.num_envs)) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._games.close()

    def _info(self, step: Step, fresh: Array) -> dict[str, Any]:
        self._masks = step.masks[:, 0]
        info = {"action_mask": self._masks.view(np.int8), "_action_mask": np.ones(self.num_envs, bool)}
        return info | {"seed": self._games.seeds * fresh, "_seed": fresh} if fresh.any() else info


def _final_info(step: Step) -> dict[str, Any]:
    last_seen = np.full(len(step.over), None)
    for index in np.flatnonzero(step.over):
        last_seen[index] = step.seen[index, 0].copy()
    info = {"action_mask": step.masks[:, 0].view(np.int8) * step.over[:, None], "_action_mask": step.over}
    return {"final_obs": last_seen, "_final_obs": step.over, "final_info": info, "_final_info": step.over}
