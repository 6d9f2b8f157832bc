"""CropRL League: a multi-agent farming game, and the tools to rank bots at it."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

__version__ = "0.1.0"
__all__ = ["make", "register"]

# Kaggle and numba each take most of a second to import, so they load on first use.
_ADAPTER = "croprl_league.kaggle.registration"


def register() -> None:
    """Make `kaggle_environments.make("croprl")` and `gymnasium.make("CropRL-v0")` work."""
    import_module(_ADAPTER).register()
    import_module("croprl_league.rl")


def make(game: str = "croprl", configuration: Mapping[str, Any] | None = None, **options: Any) -> Any:
    """Return a Kaggle `Environment` with its climate resolved. `options` go to Kaggle's `make`, as `debug=True`."""
    return import_module(_ADAPTER).make(game, configuration, **options)
