"""CropRL League: a multi-agent farming game, and the tools to rank bots at it. docs/python.md lists every name."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from croprl_league.api.benching import Benchmark as Benchmark
    from croprl_league.api.benching import bench as bench
    from croprl_league.api.checking import check as check
    from croprl_league.api.comparing import Comparison as Comparison
    from croprl_league.api.comparing import compare as compare
    from croprl_league.api.debugging import BotError as BotError
    from croprl_league.api.debugging import Turn as Turn
    from croprl_league.api.debugging import debug as debug
    from croprl_league.api.debugging import recorded as recorded
    from croprl_league.api.debugging import take_over as take_over
    from croprl_league.api.exporting import export_chats as export_chats
    from croprl_league.api.exporting import export_steps as export_steps
    from croprl_league.api.exporting import read_steps as read_steps
    from croprl_league.api.folders import open_run as open_run
    from croprl_league.api.human import play_human as play_human
    from croprl_league.api.lab import Lab as Lab
    from croprl_league.api.packing import Package as Package
    from croprl_league.api.packing import pack as pack
    from croprl_league.api.playing import play as play
    from croprl_league.api.reviewing import Review as Review
    from croprl_league.api.reviewing import review as review
    from croprl_league.api.runs import Run as Run
    from croprl_league.api.runs import evaluate as evaluate
    from croprl_league.api.tuning import Tuning as Tuning
    from croprl_league.api.tuning import tune as tune
    from croprl_league.errors import InputError as InputError
    from croprl_league.errors import RunnerError as RunnerError
    from croprl_league.league.check import Checkup as Checkup
    from croprl_league.notes import annotate as annotate
    from croprl_league.replays.replay import Replay as Replay
    from croprl_league.replays.replay import load_replay as load_replay

__version__ = "0.1.0"

# Each loads on first use: Kaggle, numba, scipy and pandas each take most of a second to import.
_MODULES = {
    "api.runs": ("evaluate", "Run"),
    "api.comparing": ("compare", "Comparison"),
    "api.checking": ("check",),
    "league.check": ("Checkup",),
    "api.exporting": ("export_steps", "read_steps", "export_chats"),
    "api.tuning": ("tune", "Tuning"),
    "api.benching": ("bench", "Benchmark"),
    "api.human": ("play_human",),
    "api.packing": ("pack", "Package"),
    "api.debugging": ("debug", "Turn", "BotError", "recorded", "take_over"),
    "api.reviewing": ("review", "Review"),
    "api.lab": ("Lab",),
    "api.playing": ("play",),
    "api.folders": ("open_run",),
    "replays.replay": ("load_replay", "Replay"),
    "notes": ("annotate",),
    "errors": ("InputError", "RunnerError"),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
_ADAPTER = "croprl_league.kaggle.registration"

__all__ = ["make", "register", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def register() -> None:
    """Make `kaggle_environments.make("croprl")` and `gymnasium.make("CropRL-v0")` work."""
    import_module(_ADAPTER).register()
    import_module("croprl_league.rl")


def make(game: str = "croprl", configuration: Mapping[str, Any] | None = None, **options: Any) -> Any:
    """Return a Kaggle `Environment` with its climate resolved. `options` go to Kaggle's `make`, as `debug=True`."""
    return import_module(_ADAPTER).make(game, configuration, **options)
