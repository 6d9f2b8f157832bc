"""Turns whatever a user calls a BOT into a `Bot`."""

import io
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from croprl_league.errors import InputError, unknown
from croprl_league.games.interface import Game
from croprl_league.runner import limits
from croprl_league.runner.bots.archives import ARCHIVE_SUFFIXES, read_archive, read_folder
from croprl_league.runner.bots.parameters import split_values, with_parameters
from croprl_league.runner.bots.record import Bot, Files, make_bot
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.text import printable

__all__ = ["Bot", "bot_from_bytes", "is_url", "load_bot", "load_bots", "make_bot"]

_HTTP_PROXY = "from croprl_league.runner.guest.http_agent import HttpAgent\n\nagent = HttpAgent({url!r}, {game!r})\n"


def bot_from_bytes(filename: str, content: bytes) -> Bot:
    """An uploaded .py, .tar.gz or .zip."""
    return _from_file(filename, io.BytesIO(content))


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def load_bot(given: str | Path, game: Game) -> Bot:
    """A .py file, a folder or archive with main.py, a bundled bot's name, or the URL of a Kaggle HTTP agent."""
    source, values = (str(given), {}) if is_url(str(given)) else split_values(str(given))
    return with_parameters(_load(source, game), values)


def _load(given: str, game: Game) -> Bot:
    text, path = str(given), Path(os.path.expanduser(given))
    try:
        if is_url(text):
            source = _HTTP_PROXY.format(url=text, game=game.name).encode()
            return replace(make_bot(urlsplit(text).netloc.rpartition("@")[2], {ENTRY: source}), remote=True)
        if path.name.lower() == ENTRY and path.is_file():
            path = path.parent
        elif path.name == text and not path.is_file() and not (path / ENTRY).exists():
            bundled, name = game.bundled_bots(), text.casefold().removesuffix("_bot")
            if name in bundled:
                bot = make_bot(name, {ENTRY: bundled[name]}, f"{name}.py")
                return replace(bot, repeatable=name not in game.unrepeatable_bots)
            if not path.suffix and not path.exists():
                raise unknown("bot", text, [*bundled, *(file.name for file in Path().glob("*.py"))])
        if path.is_dir():
            return _with_entry(path.resolve().name, read_folder(path), str(path))
        with path.open("rb") as file:
            return _from_file(str(path), file)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Can't read the bot {printable(str(getattr(error, 'filename', None) or text))}: {cause}."
        ) from None


def load_bots(given: Iterable[str | Path], game: Game) -> list[Bot]:
    """Bots with names made unique: the second `mybot` is `mybot-2`."""
    bots = [load_bot(one, game) for one in given]
    taken, seen = {bot.name for bot in bots}, Counter[str]()
    for index, bot in enumerate(bots):
        seen[bot.name] += 1
        if seen[bot.name] > 1:
            while f"{bot.name}-{seen[bot.name]}" in taken:
                seen[bot.name] += 1
            bots[index] = replace(bot, name=f"{bot.name}-{seen[bot.name]}")
            taken.add(bots[index].name)
    return bots


def _from_file(source: str, file: IO[bytes]) -> Bot:
    filename, source = Path(source).name, printable(source)
    for suffix in ARCHIVE_SUFFIXES:
        if filename.lower().endswith(suffix):
            return _with_entry(filename[: -len(suffix)], read_archive(file, source), source)
    if not filename.lower().endswith(".py"):
        raise InputError(f"{source} is not a bot. Give a .py file, or a folder, .tar.gz or .zip with {ENTRY}.")
    content = file.read(limits.BOT_BYTES + 1)
    if len(content) > limits.BOT_BYTES:
        raise InputError(f"{source} is over {limits.BOT_BYTES // limits.MEGABYTE} MB, the limit for a bot.")
    return make_bot(filename[: -len(".py")], {ENTRY: content}, filename)


def _with_entry(name: str, files: Files, source: str) -> Bot:
    entry = ENTRY if ENTRY in files else next((path for path in files if path.lower() == ENTRY), None)
    if entry is None:
        raise InputError(f"{source} has no {ENTRY} at its top. A bot with several files starts from {ENTRY}.")
    files[ENTRY] = files.pop(entry)
    return make_bot(name, files, entry)
