"""What a bot may use here, and the bots to start from."""

import ast
import contextlib
from functools import cache
from importlib import metadata

from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.hosting.entrants import entries
from croprl_league.hosting.entrants.names import name_order
from croprl_league.hosting.storage.database import League
from croprl_league.runner import limits

_LIBRARIES = (  # those that a bot's author might ask after
    *("numpy", "scipy", "pandas", "numba", "scikit-learn", "xgboost", "lightgbm", "torch", "tensorflow", "jax"),
    *("onnxruntime", "stable-baselines3", "gymnasium", "kaggle-environments", "croprl-league"),
)


def house_players(league: League) -> list[Json]:
    """The starter first. Each has an `about`, from the first line of its docstring."""
    starter, bots = load_game(league.game).starter, entries.house_players(league)
    bots.sort(key=lambda bot: (bot["name"] != starter, name_order(bot["name"])))
    return [
        bot | {"is_starter": bot["name"] == starter, "about": _about(entries.upload_of(league, bot["id"])[1])}
        for bot in bots
    ]


def bot_limits(game: str, settings: Json) -> dict[str, str]:
    seconds = settings.get("actTimeout", load_game(game).settings_schema()["actTimeout"]["default"])
    return {
        "Time": f"{seconds:g} s a step. Any more comes out of the game's bank, remainingOverageTime",
        "Memory": f"{limits.MEMORY_BYTES // limits.MEGABYTE:,} MB",
        "Files, once unpacked": f"{limits.BOT_BYTES // limits.MEGABYTE:,} MB, and {limits.BOT_FILES:,} files",
        "Files that it writes": f"{limits.SCRATCH_BYTES // limits.MEGABYTE:,} MB, gone after each game",
        "What it prints": f"{limits.LOG_BYTES // 1024} KB of each game is kept, for your team to read",
        "Network": "none",
    }


@cache
def libraries() -> dict[str, str]:
    """Those that are installed, with their versions."""
    found = {}
    for name in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


@cache
def _about(source: bytes) -> str:
    first = (ast.get_docstring(ast.parse(source)) or "").partition("\n\n")[0]
    return first.partition(": ")[2] or first  # after the bot's name
