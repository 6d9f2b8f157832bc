"""Reads a bot's files into memory, within limits, and finds its entry point. Nothing is ever extracted by name."""

import io
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from croprl_league.errors import InputError
from croprl_league.runner import limits
from croprl_league.runner.bots.files.exclusions import is_clutter
from croprl_league.runner.bots.record import Bot, Files, make_bot
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.text import printable

SIZE_LIMIT, COUNT_LIMIT = f"{limits.BOT_BYTES // limits.MEGABYTE} MB", f"{limits.BOT_FILES:,} files"
RUN_BIT = 0o100
_DEEPEST = 32  # folders
_PATH_BYTES, _NAME_BYTES = 800, 200


class Member(NamedTuple):
    name: str
    size: int  # as stated
    mode: int
    open: Callable[[], IO[bytes] | None]


@dataclass
class Contents:
    files: Files = field(default_factory=dict)
    executables: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def entry(self) -> str | None:
        """main.py in any letter case, or else the only .py at the top."""
        scripts = [path for path in self.files if "/" not in path and path.lower().endswith(".py")]
        mains = [ENTRY] if ENTRY in scripts else [path for path in scripts if path.lower() == ENTRY]
        return mains[0] if mains else scripts[0] if len(scripts) == 1 else None

    def as_bot(self, name: str, label: str = ENTRY) -> Bot:
        bot = make_bot(name, self.files, label)
        return replace(bot, executables=frozenset(self.executables & self.files.keys()), notes=tuple(self.notes))


def file_member(name: str, path: Path) -> Member:
    status = path.stat()
    return Member(name, status.st_size, status.st_mode, partial(io.FileIO, path))


def collect(members: Iterable[Member], source: str) -> Contents:
    contents, folders, room = Contents(), set[str](), limits.BOT_BYTES
    for member in members:
        path = inner_path(member.name, source)
        if any(map(is_clutter, path.parts)):
            continue
        if len(path.parts) - 1 > _DEEPEST:
            raise InputError(f"{source} has folders nested over {_DEEPEST} deep: {shown(member.name)}.")
        if not 0 <= member.size <= room:
            raise over_limit(source, SIZE_LIMIT)
        if len(contents.files) >= limits.BOT_FILES:
            raise over_limit(source, COUNT_LIMIT)
        folders.update(accumulate(path.parts[:-1], "{}/{}".format))
        if len(folders) > limits.BOT_FILES:
            raise over_limit(source, f"{limits.BOT_FILES:,} folders")
        with member.open() or io.BytesIO() as file:
            contents.files[str(path)] = file.read(member.size)
        if member.mode & RUN_BIT:
            contents.executables.add(str(path))
        room -= member.size
    if clash := contents.files.keys() & folders:
        raise InputError(f"{source} has {shown(min(clash))} as both a file and a folder.")
    return contents


def inner_path(name: str, source: str) -> PurePosixPath:
    if len(name.encode(errors="replace")) > _PATH_BYTES:
        raise InputError(f"{source} has a path of over {_PATH_BYTES} bytes: {shown(name)}.")
    path = PurePosixPath(typed_name(name).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or any(part[1:2] == ":" for part in path.parts):
        raise InputError(f"{source} has a path that leaves the bot's folder: {shown(name)}.")
    if not path.parts or "\0" in name or any(len(part.encode()) > _NAME_BYTES for part in path.parts):
        raise InputError(f"{source} has a file whose name can't be used: {shown(name)}.")
    return path


def typed_name(name: str, code_page: str = "latin-1") -> str:
    """As a bot's source spells it. macOS stores an accent apart from its letter, and Windows may not use UTF-8."""
    if name.encode(errors="replace").decode() != name:
        name = name.encode(errors="surrogateescape").decode(code_page)
    return unicodedata.normalize("NFC", name)


def over_limit(source: str, limit: str) -> InputError:
    return InputError(f"{source} holds over {limit}, the limit for a bot.")


def no_entry(source: str, paths: Iterable[str]) -> InputError:
    paths = list(paths)
    scripts = sorted((path for path in paths if path.lower().endswith(".py")), key=lambda path: (path.count("/"), path))
    found = f" It has {', '.join(map(shown, scripts[:5]))}." if scripts else ""
    if inner := [path for path in paths if not scripts and path.lower().endswith((".ipynb", ".zip", ".tar.gz"))]:
        found = f" If {shown(min(inner))} in it is the bot, give that file itself."
    return InputError(f"{source} has no {ENTRY} at its top. A bot with several .py files starts from {ENTRY}.{found}")


def shown(value: object) -> str:
    return printable(str(value)[:200])
