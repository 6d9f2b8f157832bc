"""A folder that is a bot, whole."""

import os
from collections.abc import Iterator
from pathlib import Path

from croprl_league.runner import limits
from croprl_league.runner.bots.files.contents import Contents, collect, file_member, shown
from croprl_league.runner.bots.files.exclusions import SUBMISSION, is_clutter, is_foreign, looks_private


def walk(folder: Path) -> Iterator[Path]:
    """Its files and links, without clutter, environments and results. Links are not followed."""
    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        links = [name for name in folders if (here / name).is_symlink()]
        folders[:] = sorted(name for name in folders if not is_clutter(name) and not is_foreign(here / name))
        yield from (here / name for name in sorted(names + links) if not is_clutter(name))


def is_workplace(folder: Path) -> bool:
    """Whether it holds more than a bot: it is a repository, or too large, or has links to folders or to elsewhere."""
    if (folder / ".git").exists() or is_foreign(folder):
        return True
    size = 0
    for count, path in enumerate(walk(folder), 1):
        if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(folder)):
            return True
        size += path.stat().st_size
        if size > limits.BOT_BYTES or count > limits.BOT_FILES:
            return True
    return False


def read_folder(folder: Path, everything: bool = False) -> Contents:
    """`folder` is resolved. Keys and an earlier submission stay out, unless `everything` is wanted."""
    inside = (path for path in walk(folder) if path.is_file() and path.resolve().is_relative_to(folder))
    paths = {path.relative_to(folder).as_posix(): path for path in inside}
    private = [] if everything else [name for name, path in paths.items() if looks_private(path.name)]
    left_out = {*private} if everything else {*private, SUBMISSION}
    contents = collect((file_member(name, path) for name, path in paths.items() if name not in left_out), shown(folder))
    contents.notes += [f"{shown(name)} is left out, as its name suggests a key or a password." for name in private]
    return contents
