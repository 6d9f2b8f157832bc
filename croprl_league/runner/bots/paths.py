"""A bot from a path or an upload: a .py file, a notebook, a folder or an archive."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from croprl_league.errors import InputError
from croprl_league.runner import limits
from croprl_league.runner.bots.files.archives import ARCHIVE_ENDING, read_archive
from croprl_league.runner.bots.files.contents import SIZE_LIMIT, Contents, no_entry, shown
from croprl_league.runner.bots.files.folders import is_workplace, read_folder
from croprl_league.runner.bots.files.notebooks import read_notebook
from croprl_league.runner.bots.parameters import split_values
from croprl_league.runner.bots.record import Bot, make_bot
from croprl_league.runner.bots.usage.entry import trace_file, trace_notebook
from croprl_league.runner.guest.loading import ENTRY


def own_path(given: object) -> Path | None:
    """The file or folder that a BOT names, without its values. None for a function, a URL or a bundled bot."""
    if not isinstance(given, str | os.PathLike):
        return None
    path = os.path.expanduser(split_values(os.fspath(given))[0])
    return Path(path) if os.path.exists(path) else None


def bot_at(path: Path, values: Mapping[str, object]) -> Bot:
    """`values` are new ones for its constants, which may name other files. They are not written into it."""
    overrides = {name.rpartition(".")[2]: str(value).strip("'\"") for name, value in values.items()}
    if path.is_dir():
        folder, names = path.resolve(), sorted(os.listdir(path))
        entry = Contents(dict.fromkeys((name for name in names if not name.startswith(".")), b"")).entry()
        if entry is None:
            raise no_entry(shown(path), names)
        if not is_workplace(folder):
            return _from_contents(folder.name, read_folder(folder), shown(path))
        return _traced(folder.name, folder / entry, overrides)
    if path.suffix.lower() == ".py":
        return _traced(path.parent.resolve().name if path.name.lower() == ENTRY else path.stem, path, overrides)
    with path.open("rb") as file:
        if path.suffix.lower() != ".ipynb":
            return bot_in_file(str(path), file)
        contents, entry = trace_notebook(path, _read(file, shown(path)), overrides)
    return contents.as_bot(path.stem, entry)


def bot_as_released(path: Path) -> Bot:
    """For the runs of release 0.1.0, which keep only paths: a main.py is its whole folder, any other file is alone."""
    folder = (path.parent if path.name.lower() == ENTRY else path).resolve()
    if folder.is_dir():
        return _from_contents(folder.name, read_folder(folder, everything=True), shown(path))
    with path.open("rb") as file:
        return bot_in_file(str(path), file)


def bot_in_file(source: str, file: IO[bytes]) -> Bot:
    """Looks at nothing beside the file, and parses no code: it may be anyone's."""
    filename, source = Path(source).name, shown(source)
    if ending := ARCHIVE_ENDING.search(filename):
        return _from_contents(filename[: ending.start()], read_archive(file, source), source)
    stem, _, suffix = filename.rpartition(".")
    if suffix.lower() == "ipynb":
        contents, entry = read_notebook(_read(file, source), source)
        return _from_contents(stem, contents, source, entry)
    if suffix.lower() == "py":
        return make_bot(stem, {ENTRY: _read(file, source)}, filename)
    raise InputError(f"{source} is not a bot. Give a .py file, a notebook, or a folder, .tar.gz or .zip with {ENTRY}.")


def _traced(name: str, path: Path, overrides: dict[str, str]) -> Bot:
    with path.open("rb") as file:
        content, real = _read(file, shown(path)), path.resolve()
    return trace_file(real.name, content, [real.parent], overrides).as_bot(name, path.name)


def _from_contents(name: str, contents: Contents, source: str, entry: str | None = None) -> Bot:
    entry = entry or contents.entry()
    if entry is None:
        raise no_entry(source, contents.files)
    contents.files[ENTRY] = contents.files.pop(entry)
    return contents.as_bot(name, entry)


def _read(file: IO[bytes], source: str) -> bytes:
    content = file.read(limits.BOT_BYTES + 1)
    if len(content) > limits.BOT_BYTES:
        raise InputError(f"{source} is over {SIZE_LIMIT}, the limit for a bot.")
    return content
