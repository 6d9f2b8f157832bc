"""Self-play for Stable-Baselines3, and its policies as bots. Needs the `train` extra."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from croprl_league.errors import InputError
from croprl_league.rl.envs.batch import BatchEnv
from croprl_league.rl.export.bot_file import export_bot
from croprl_league.sim.names import ACTION_COUNT
from croprl_league.sim.state import Array

_ACTIVATIONS = {nn.Tanh: "tanh", nn.ReLU: "relu"}


class SelfPlayEnv(VecEnv):
    """Shows each seat of a BatchEnv as an environment of its own, so that one policy plays them all.

    Rewards are multiplied by `reward_scale`. Each finished game reports its seats' unscaled scores as
    `info["episode"]`, which SB3 logs as `ep_rew_mean`.
    """

    def __init__(self, games: BatchEnv, reward_scale: float = 1.0) -> None:
        self.games, self.reward_scale, self.render_mode = games, reward_scale, None
        super().__init__(games.num_envs * games.players, games.single_observation_space, games.single_action_space)
        self._lengths = np.zeros(games.num_envs, int)

    def reset(self) -> Array:
        seen, info = self.games.reset(seed=self._seeds[0])
        self._reset_seeds()
        self._masks, self._lengths[:] = info["action_mask"], 0
        return seen.reshape(self.num_envs, -1)

    def step_async(self, actions: Array) -> None:
        self._actions = np.reshape(actions, (self.games.num_envs, self.games.players))

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        seen, rewards, terminated, truncated, info = self.games.step(self._actions)
        self._masks = info["action_mask"]
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        last_seen = seen.copy()
        last_seen[info["final_envs"]] = info["final_obs"]
        done = terminated | truncated
        for game, seat in np.argwhere(done):
            ending = {"terminal_observation": last_seen[game, seat], "TimeLimit.truncated": truncated[game, seat]}
            infos[game * self.games.players + seat] = ending
        for game, scores in zip(info["final_envs"], info["final_scores"], strict=True):
            for seat, score in enumerate(scores):
                infos[game * self.games.players + seat]["episode"] = {"r": score, "l": self._lengths[game]}
            self._lengths[game] = 0
        scaled = (rewards * self.reward_scale).astype(np.float32)
        return seen.reshape(self.num_envs, -1), scaled.ravel(), done.ravel(), infos

    def action_masks(self) -> Array:
        return self._masks.reshape(-1, ACTION_COUNT)

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **options: Any) -> list[Any]:
        results = getattr(self, method_name)(*arguments, **options)
        return [results[index] for index in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        """There is nothing to release."""


def export_model(model: Any, path: str | os.PathLike[str]) -> Path:
    """Write a bot that chooses as `model.predict(..., action_masks=..., deterministic=True)` does."""
    policy, normalizer = model.policy, model.get_vec_normalize_env()
    if normalizer is not None and normalizer.norm_obs:
        raise InputError("The bot would see other numbers than the model did. Use VecNormalize(norm_obs=False).")
    if type(getattr(policy, "pi_features_extractor", None)) is not FlattenExtractor or hasattr(policy, "lstm_actor"):
        raise InputError("Only an actor-critic MlpPolicy with the default features extractor can be exported.")
    if policy.activation_fn not in _ACTIVATIONS:
        raise InputError(f"The policy uses {policy.activation_fn.__name__}, but only Tanh and ReLU can be exported.")
    layers = [*policy.mlp_extractor.policy_net[::2], policy.action_net]
    arrays = [(layer.weight.numpy(force=True), layer.bias.numpy(force=True)) for layer in layers]
    return export_bot(arrays, _ACTIVATIONS[policy.activation_fn], path)
