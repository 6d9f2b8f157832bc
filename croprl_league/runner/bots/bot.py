"""Turns whatever a user calls a BOT into a `Bot`."""

import io
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import urlsplit

from croprl_league.errors import InputError, unknown
from croprl_league.games.interface import Game
from croprl_league.runner.bots.files.archives import ARCHIVE_ENDING
from croprl_league.runner.bots.files.contents import shown
from croprl_league.runner.bots.names import Origin, named_apart
from croprl_league.runner.bots.parameters import split_values, with_parameters
from croprl_league.runner.bots.paths import bot_at, bot_in_file
from croprl_league.runner.bots.record import Bot, make_bot, safe_name
from croprl_league.runner.guest.loading import ENTRY

__all__ = ["Bot", "BotSource", "bot_from_bytes", "is_url", "load_bot", "load_bots", "make_bot", "without_login"]

BotSource: TypeAlias = str | os.PathLike[str] | Bot | Callable[..., Any]

_ONE_BOT_A_SERVER = (
    "Kaggle's http-server keeps one bot, with its memory and settings, for all callers. "
    "If that serves it, give it one seat, and play one game at a time."
)
_NO_LOGIN = "The login in its URL is neither sent nor kept."
_HTTP_PROXY = "from croprl_league.runner.guest.http_agent import HttpAgent\n\nagent = HttpAgent({url!r}, {game!r})\n"


def load_bot(given: BotSource, game: Game) -> Bot:
    """Any of the kinds in docs/bot-files.md."""
    return _load(given, game)[0]


def load_bots(given: Iterable[BotSource] | Mapping[str, BotSource], game: Game) -> list[Bot]:
    """Bots with names made unique. A mapping gives them its keys as names."""
    if isinstance(given, Mapping):
        named = [replace(load_bot(one, game), name=safe_name(str(name))) for name, one in given.items()]
        return named_apart(named, [()] * len(named))
    loaded = [_load(one, game) for one in given]
    return named_apart([bot for bot, _ in loaded], [origin for _, origin in loaded])


def bot_from_bytes(filename: str, content: bytes) -> Bot:
    """An uploaded .py, .ipynb, .tar.gz or .zip."""
    return bot_in_file(filename, io.BytesIO(content))


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def without_login(url: str) -> str:
    """A run's folder keeps its bots' URLs, and may be shared."""
    return re.sub("(?<=://)[^/?#]*@", "", url, count=1)


def _load(given: BotSource, game: Game) -> tuple[Bot, Origin]:
    if isinstance(given, Bot):
        return given, ()
    try:
        if isinstance(given, str | os.PathLike):
            return _load_text(os.fspath(given), game)
        if callable(given):
            from croprl_league.runner.bots.functions.bot import function_bot  # cloudpickle is slow to import

            bot, module = function_bot(given), getattr(given, "__module__", None) or "__main__"
            return bot, () if module == "__main__" else (*module.split("."), bot.name)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read the bot {shown(getattr(error, 'filename', None) or given)}: {cause}.") from None
    raise InputError(f"{shown(repr(given))} is not a bot. Give a path, a bundled bot's name, or a function.")


def _load_text(text: str, game: Game) -> tuple[Bot, Origin]:
    if is_url(text):
        url = without_login(text)
        bot = make_bot(urlsplit(url).netloc, {ENTRY: _HTTP_PROXY.format(url=url, game=game.name).encode()})
        return replace(bot, remote=True, notes=(_ONE_BOT_A_SERVER, *[_NO_LOGIN] * (url != text))), ()
    text, values = split_values(text)
    path = Path(os.path.expanduser(text))
    if not text:
        raise InputError("A bot's name is empty. Give a path, or a bundled bot's name.")
    if path.name == text and not path.is_file() and not (path / ENTRY).exists():
        bundled, name = game.bundled_bots(), text.casefold().removesuffix("_bot")
        if name in bundled:
            bot = make_bot(name, {ENTRY: bundled[name]}, f"{name}.py")
            return with_parameters(replace(bot, repeatable=name not in game.unrepeatable_bots), values), ()
        if not path.suffix and not path.exists():
            raise unknown("bot", text, [*bundled, *(file.name for file in Path().glob("*.py"))])
    if path.name.lower().endswith((".json", ".json.gz")) or ("seat" in values and not _may_be_code(path)):
        return _recorded(path, values, game), Path(os.path.abspath(path)).parts
    if "@" in path.name and not path.exists() and os.path.exists(before := text.rpartition("@")[0]):
        raise InputError(f"Can't read the values in {shown(text)}. Write them as in: {shown(before)}@RISK=0.3,DEPTH=2")
    bot = bot_at(path, values)
    origin = Path(os.path.abspath(path.parent if path.name.lower() == ENTRY else path))
    return with_parameters(bot, values), origin.parts


def _may_be_code(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith((".py", ".ipynb")) or bool(ARCHIVE_ENDING.search(path.name))


def _recorded(path: Path, values: dict[str, str], game: Game) -> Bot:
    """`bot=` comes last, so the values after it are that bot's own."""
    from croprl_league.replays.replay import load_replay
    from croprl_league.runner.bots.recorded import recorded_bot

    names = list(values)
    own, rest = (names[: names.index("bot")], names[names.index("bot") + 1 :]) if "bot" in names else (names, [])
    for name in own:
        if name not in ("seat", "step"):
            raise unknown("value", name, ("seat", "step", "bot"), "a recorded player")
    replay = load_replay(path)
    if "seat" not in own or ("step" in own) != ("bot" in values) or not all(values[name].isdecimal() for name in own):
        raise InputError(
            f"{shown(path)} is a replay. To play one of its seats, add @seat=0. "
            "To have a bot take over, add @seat=0,step=100,bot=mybot.py"
        )
    if replay.game != game.name:
        raise InputError(f"{shown(path)} is a game of {shown(replay.game)}. Add --game {shown(replay.game)}")
    if "bot" not in values:
        return recorded_bot(replay, int(values["seat"]))
    successor = load_bot(",".join([values["bot"], *(f"{name}={values[name]}" for name in rest)]), game)
    return recorded_bot(replay, int(values["seat"]), int(values["step"]), successor)
