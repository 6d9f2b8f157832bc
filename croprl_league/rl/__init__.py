"""CropRL through the standard interfaces of reinforcement learning. Importing this registers `CropRL-v0`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from croprl_league.rl.compiled.layout import FEATURE_NAMES
    from croprl_league.rl.envs.batch import BatchEnv
    from croprl_league.rl.envs.parallel import parallel_env
    from croprl_league.rl.export.bot_file import export_bot
    from croprl_league.rl.export.policy import features

__all__ = ["FEATURE_NAMES", "BatchEnv", "export_bot", "features", "parallel_env"]

# Loaded on first use, so that a bot which needs one part of this package doesn't pay for the others.
_MODULES = {
    "BatchEnv": "envs.batch",
    "FEATURE_NAMES": "compiled.layout",
    "export_bot": "export.bot_file",
    "features": "export.policy",
    "parallel_env": "envs.parallel",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


gymnasium.register(
    "CropRL-v0",
    entry_point="croprl_league.rl.envs.single:CropRLEnv",
    vector_entry_point="croprl_league.rl.envs.vector:vector_env",
)
