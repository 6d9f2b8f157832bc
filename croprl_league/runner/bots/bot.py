"""A bot as the league holds it: a name and a copy of its files, taken once, so later edits can't change a run."""

import hashlib
import io
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from croprl_league.errors import InputError, unknown
from croprl_league.games.interface import Game
from croprl_league.runner import limits
from croprl_league.runner.bots.archives import ARCHIVE_SUFFIXES, Files, read_archive, read_folder
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.text import defuse, printable

_NAME_LENGTH = 80
_HTTP_PROXY = "from croprl_league.runner.guest.http_agent import HttpAgent\n\nagent = HttpAgent({url!r}, {game!r})\n"


@dataclass(frozen=True)
class Bot:
    name: str  # safe to show anywhere
    digest: str  # SHA-256 of its content, whatever it is called or packed in
    files: Files = field(repr=False, compare=False)  # with the entry point as main.py
    entry_label: str = ENTRY  # what its author calls main.py
    lone_file: bool = True
    remote: bool = False  # our own proxy for an HTTP agent, which needs the network
    repeatable: bool = True  # false if it is known to play one seed differently each time
    executables: frozenset[str] = frozenset()  # the files that have their run bit
    trusted: bool = False  # plays unconfined, whatever the others do
    environment: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)  # passed in; never stored


def make_bot(name: str, files: Files, entry_label: str = ENTRY) -> Bot:
    digest = hashlib.sha256()
    for path, content in sorted(files.items()):
        digest.update(f"{path}\0{len(content)}\0".encode())
        digest.update(content)
    return Bot(_safe(name), digest.hexdigest(), files, _safe(entry_label), len(files) == 1)


def bot_from_bytes(filename: str, content: bytes) -> Bot:
    """An uploaded .py, .tar.gz or .zip."""
    return _from_file(filename, io.BytesIO(content))


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def load_bot(given: str | Path, game: Game) -> Bot:
    """A .py file, a folder or archive with main.py, a bundled bot's name, or the URL of a Kaggle HTTP agent."""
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


def _safe(name: str) -> str:
    return printable(defuse(name[:_NAME_LENGTH])) or "bot"
