"""CropRL through the standard interfaces of reinforcement learning. Importing this registers `CropRL-v0`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np

if TYPE_CHECKING:
    from croprl_league.rl.compiled.layout import FEATURE_NAMES, FORUM_ACTION_NAMES, FORUM_FEATURE_NAMES
    from croprl_league.rl.envs.batch import BatchEnv
    from croprl_league.rl.envs.parallel import parallel_env
    from croprl_league.rl.export.bot_file import export_bot
    from croprl_league.rl.export.policy import features
    from croprl_league.rl.suite import task_names

__all__ = [
    "FEATURE_NAMES",
    "FORUM_ACTION_NAMES",
    "FORUM_FEATURE_NAMES",
    "BatchEnv",
    "export_bot",
    "features",
    "parallel_env",
    "task_names",
]

# Loaded on first use, so that a bot which needs one part of this package doesn't pay for the others.
_MODULES = {
    "BatchEnv": "envs.batch",
    "FEATURE_NAMES": "compiled.layout",
    "FORUM_ACTION_NAMES": "compiled.layout",
    "FORUM_FEATURE_NAMES": "compiled.layout",
    "export_bot": "export.bot_file",
    "features": "export.policy",
    "parallel_env": "envs.parallel",
    "task_names": "suite",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def _action_masks(envs: Any) -> Any:
    if envs.metadata.get("name") != "CropRL-v0":
        raise AttributeError(f"{type(envs).__name__!r} object has no attribute 'action_masks'")
    return lambda: np.stack(envs.call("action_masks"))


# make_vec builds its sync and async vectors itself, with no hook. Those of other environments stay as they were.
for _vector in gymnasium.vector.SyncVectorEnv, gymnasium.vector.AsyncVectorEnv:
    if not hasattr(_vector, "action_masks"):
        _vector.action_masks = property(_action_masks)  # type: ignore[union-attr]

gymnasium.register(
    "CropRL-v0",
    entry_point="croprl_league.rl.envs.single:CropRLEnv",
    vector_entry_point="croprl_league.rl.envs.vector:CropRLVectorEnv",
)
