"""Reads a bot's files from a folder or an archive into memory, within limits. Nothing is ever extracted by name."""

import gzip
import io
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from croprl_league.errors import InputError
from croprl_league.runner import limits
from croprl_league.text import printable

Files = dict[str, bytes]  # by relative path, with forward slashes
_Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # name, stated size, opener


ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".zip")
_CLUTTER = ("__pycache__", "__MACOSX", "node_modules")
_NOT_THE_BOTS = ("pyvenv.cfg", "results.sqlite")  # these mark a virtual environment, and a run or a league
_SIZE_LIMIT, _COUNT_LIMIT = f"{limits.BOT_BYTES // limits.MEGABYTE} MB", f"{limits.BOT_FILES:,} files"
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    IndexError,
    OverflowError,
)


def read_folder(folder: Path) -> Files:
    return _collect(_folder_members(folder), str(folder))


def read_archive(file: IO[bytes], name: str) -> Files:
    """The files of a .zip or .tar.gz, without the top folder if they all share one."""
    members = _zip_members if name.lower().endswith(".zip") else _tar_members
    try:
        files = _collect(members(file, name), name)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{name} is damaged, or not the kind of archive that its name says: {_shown(error)}."
        ) from None
    while files and all("/" in path for path in files) and len({path.split("/")[0] for path in files}) == 1:
        files = {path.split("/", 1)[1]: content for path, content in files.items()}
    return files


def _collect(members: Iterable[_Member], source: str) -> Files:
    files: Files = {}
    room = limits.BOT_BYTES
    for name, size, opener in members:
        path = _inner_path(name, source)
        if any(map(_is_clutter, path.parts)):
            continue
        if not 0 <= size <= room:
            raise _over_limit(source, _SIZE_LIMIT)
        if len(files) >= limits.BOT_FILES:
            raise _over_limit(source, _COUNT_LIMIT)
        with opener() or io.BytesIO() as file:
            files[str(path)] = file.read(size)
        room -= size
    if clash := files.keys() & {str(parent) for name in files for parent in PurePosixPath(name).parents}:
        raise InputError(f"{source} has {_shown(min(clash))} as both a file and a folder.")
    return files


def _inner_path(name: str, source: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or any(PureWindowsPath(part).drive for part in path.parts):
        raise InputError(f"{source} has a path that leaves the bot's folder: {_shown(name)}.")
    size = len(name.encode(errors="replace"))
    too_long = size > 800 or any(len(part.encode(errors="replace")) > 200 for part in path.parts)
    if too_long or not path.parts or "\0" in name or name.encode(errors="replace").decode() != name:
        raise InputError(f"{source} has a file whose name can't be used: {_shown(name)}.")
    return path


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def _folder_members(folder: Path) -> Iterator[_Member]:
    for parent, folders, names in os.walk(folder):
        here = Path(parent)
        folders[:] = [
            name
            for name in folders
            if not _is_clutter(name) and not any((here / name / mark).exists() for mark in _NOT_THE_BOTS)
        ]
        for path in (here / name for name in sorted(names + folders) if not _is_clutter(name)):
            if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
                raise InputError(f"{_shown(path)} is a link, and not to a file of the bot's. Copy what it points to.")
            if path.is_file():
                yield path.relative_to(folder).as_posix(), path.stat().st_size, partial(io.FileIO, path)


def _zip_members(file: IO[bytes], source: str) -> Iterator[_Member]:
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            if stat.S_ISLNK(member.external_attr >> 16):
                raise _link_error(source, member.filename)
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack unbounded
                raise InputError(f"{source} uses an unusual compression. Make it with plain zip, which uses deflate.")
            if not member.filename.endswith(("/", "\\")):
                yield member.filename, member.file_size, partial(archive.open, member)


def _tar_members(file: IO[bytes], source: str) -> Iterator[_Member]:
    # Unpacked up front and bounded, because tarfile itself reads headers and skipped files of any size.
    room = limits.BOT_BYTES + 2048 * limits.BOT_FILES
    with gzip.GzipFile(fileobj=file) as unzipped:
        data = unzipped.read(room + 1)
    if len(data) > room:
        raise _over_limit(source, _SIZE_LIMIT)
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for count, member in enumerate(archive):
            if count > 4 * limits.BOT_FILES:
                raise _over_limit(source, _COUNT_LIMIT)
            if member.isfile():
                yield member.name, member.size, partial(archive.extractfile, member)
            elif not member.isdir():
                raise _link_error(source, member.name)


def _over_limit(source: str, limit: str) -> InputError:
    return InputError(f"{source} holds over {limit}, the limit for a bot.")


def _link_error(source: str, name: str) -> InputError:
    return InputError(f"{source} holds a link or a device, {_shown(name)}. A bot may hold only files and folders.")


def _shown(value: object) -> str:
    return printable(str(value)[:200])
