"""Self-play for Stable-Baselines3, and its policies as bots. Needs the `train` extra."""

import os
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

from croprl_league.errors import InputError
from croprl_league.rl.envs.batch import BatchEnv
from croprl_league.rl.export.bot_file import export_bot
from croprl_league.seeds import derive_seed
from croprl_league.sim.state import Array

_ACTIVATIONS = {nn.Tanh: "tanh", nn.ReLU: "relu"}


class SelfPlayEnv(VecEnv):
    """Shows each of your seats in a BatchEnv, or in several, as an environment of its own, for one policy to play.

    A seat's episode ends once, with its game: if it is bankrupt before that, it waits, with rewards of 0. Rewards are
    multiplied by `reward_scale`. Unscaled scores go in `info["episode"]`, which SB3 logs as `ep_rew_mean`.
    """

    def __init__(self, games: BatchEnv | Sequence[BatchEnv], reward_scale: float = 1.0) -> None:
        self.games, self.reward_scale, self.render_mode = games, reward_scale, None
        self._batches = [games] if isinstance(games, BatchEnv) else list(games)
        if len({batch.single_observation_space.shape for batch in self._batches}) != 1:
            raise InputError("SelfPlayEnv needs one BatchEnv or more, with the forum on in all of them or in none.")
        *self._starts, seats = accumulate((batch.num_envs * batch.players for batch in self._batches), initial=0)
        super().__init__(seats, self._batches[0].single_observation_space, self._batches[0].single_action_space)
        self._lengths = np.zeros(seats, int)

    def reset(self) -> Array:
        first = self._seeds[0]
        seeds = [first if first is None or not at else derive_seed(first, f"batch at {at}") for at in self._starts]
        seen, infos = zip(*(batch.reset(seed) for batch, seed in zip(self._batches, seeds, strict=True)), strict=True)
        self._reset_seeds()
        self._masks, self._lengths[:] = _by_seat([info["action_mask"] for info in infos]), 0
        return _by_seat(seen)

    def step_async(self, actions: Array) -> None:
        self._actions = np.split(np.ravel(actions), self._starts[1:])

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        steps = [
            batch.step(chosen.reshape(batch.num_envs, -1))
            for batch, chosen in zip(self._batches, self._actions, strict=True)
        ]
        self._lengths += 1
        done, infos = np.zeros(self.num_envs, bool), [dict[str, Any]() for _ in range(self.num_envs)]
        for start, (*_, truncated, info) in zip(self._starts, steps, strict=True):
            for (row, seat), score in np.ndenumerate(info["final_scores"]):
                game = info["final_envs"][row]
                index = start + game * truncated.shape[1] + seat
                done[index], infos[index] = (
                    True,
                    {
                        "terminal_observation": info["final_obs"][row, seat],
                        "TimeLimit.truncated": bool(truncated[game, seat]),
                        "episode": {"r": score, "l": self._lengths[index]},
                    },
                )
        self._lengths[done] = 0
        seen, rewards, *_, told = zip(*steps, strict=True)
        self._masks = _by_seat([info["action_mask"] for info in told])
        return _by_seat(seen), (_by_seat(rewards) * self.reward_scale).astype(np.float32), done, infos

    def action_masks(self) -> Array:
        return self._masks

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
        for batch in self._batches:
            batch.close()


def _by_seat(parts: Sequence[Array]) -> Array:
    return np.concatenate([part.reshape(-1, *part.shape[2:]) for part in parts])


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
