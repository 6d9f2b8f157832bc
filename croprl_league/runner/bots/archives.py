"""Reads a bot's files from a folder or an archive into memory, within limits. Nothing is ever extracted by name."""

import gzip
import io
import math
import os
import stat
import tarfile
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import IO

from croprl_league.errors import InputError
from croprl_league.runner import limits
from croprl_league.runner.bots.record import Files
from croprl_league.text import printable

_Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # name, stated size, opener


ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".zip")
_CLUTTER = ("__pycache__", "__MACOSX", "node_modules")
_NOT_THE_BOTS = ("pyvenv.cfg", "results.sqlite")  # these mark a virtual environment, and a run or a league
_SIZE_LIMIT, _COUNT_LIMIT = f"{limits.BOT_BYTES // limits.MEGABYTE} MB", f"{limits.BOT_FILES:,} files"
_MOST_ENTRIES = 4 * limits.BOT_FILES  # of an archive, with its folders and clutter
_DEEPEST = 32  # folders
_PATH_BYTES, _NAME_BYTES = 800, 200
_TAR_HEADER_BYTES, _TAR_HEADER_FIELDS, _TAR_CPU_SECONDS = 16 * 1024, 100, 5
_ZIP_HAS_PASSWORD, _ZIP_NAME_IS_UTF8 = 0x1, 0x800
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
    return _with_text_names(_collect(_folder_members(folder), str(folder)), str(folder))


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
    return _with_text_names(files, name)


def _collect(members: Iterable[_Member], source: str) -> Files:
    files: Files = {}
    folders: set[str] = set()
    room = limits.BOT_BYTES
    for name, size, opener in members:
        path = _inner_path(name, source)
        if any(map(_is_clutter, path.parts)):
            continue
        if len(path.parts) - 1 > _DEEPEST:
            raise InputError(f"{source} has folders nested over {_DEEPEST} deep: {_shown(name)}.")
        if not 0 <= size <= room:
            raise _over_limit(source, _SIZE_LIMIT)
        if len(files) >= limits.BOT_FILES:
            raise _over_limit(source, _COUNT_LIMIT)
        folders.update(accumulate(path.parts[:-1], "{}/{}".format))
        if len(folders) > limits.BOT_FILES:
            raise _over_limit(source, f"{limits.BOT_FILES:,} folders")
        with opener() or io.BytesIO() as file:
            files[str(path)] = file.read(size)
        room -= size
    if clash := files.keys() & folders:
        raise InputError(f"{source} has {_shown(min(clash))} as both a file and a folder.")
    return files


def _inner_path(name: str, source: str) -> PurePosixPath:
    if len(name.encode(errors="replace")) > _PATH_BYTES:
        raise InputError(f"{source} has a path of over {_PATH_BYTES} bytes: {_shown(name)}.")
    # macOS stores an accent apart from its letter, and the bot's source doesn't.
    path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or any(part[1:2] == ":" for part in path.parts):
        raise InputError(f"{source} has a path that leaves the bot's folder: {_shown(name)}.")
    if not path.parts or "\0" in name or any(len(part.encode(errors="replace")) > _NAME_BYTES for part in path.parts):
        raise InputError(f"{source} has a file whose name can't be used: {_shown(name)}.")
    return path


def _with_text_names(files: Files, source: str) -> Files:
    """Checked last, since the name of a top folder or of clutter doesn't matter."""
    for path in files:
        if (readable := path.encode(errors="replace").decode()) != path:
            raise InputError(
                f"{source} has a file whose name is not UTF-8: {_shown(readable)}. "
                "Rename it in plain ASCII, or pack the bot with: python -m zipfile -c bot.zip FOLDER"
            )
    return files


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
        if len(archive.infolist()) > _MOST_ENTRIES:
            raise _over_limit(source, _COUNT_LIMIT)
        for member in archive.infolist():
            if stat.S_ISLNK(member.external_attr >> 16):
                raise _link_error(source, member.filename)
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack unbounded
                raise InputError(f"{source} uses an unusual compression. Make it with plain zip, which uses deflate.")
            if member.flag_bits & _ZIP_HAS_PASSWORD:
                raise InputError(f"{source} has a password. Make it without one.")
            name = member.orig_filename
            if not member.flag_bits & _ZIP_NAME_IS_UTF8:  # macOS leaves that unsaid, and zipfile then assumes cp437
                name = name.encode("cp437").decode(errors="surrogateescape")
            if not name.endswith(("/", "\\")):
                yield name, member.file_size, partial(archive.open, member)


def _tar_members(file: IO[bytes], source: str) -> Iterator[_Member]:
    # Unpacked up front and bounded, because tarfile itself reads headers and skipped files of any size.
    room = limits.BOT_BYTES + 2048 * limits.BOT_FILES
    with gzip.GzipFile(fileobj=file) as unzipped:
        data = unzipped.read(room + 1)
    if len(data) > room:
        raise _over_limit(source, _SIZE_LIMIT)
    stream, deadline = _Rationed(data), time.thread_time() + _TAR_CPU_SECONDS
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive:
        for count, member in enumerate(archive):
            if count > _MOST_ENTRIES:
                raise _over_limit(source, _COUNT_LIMIT)
            if len(member.pax_headers) > _TAR_HEADER_FIELDS or time.thread_time() > deadline:
                raise tarfile.ReadError("its headers are too long")
            if member.issparse():
                raise InputError(f"{source} holds a sparse file, {_shown(member.name)}. Make a .zip instead.")
            if not member.isfile() and not member.isdir():
                raise _link_error(source, member.name)
            stream.ration = _TAR_HEADER_BYTES
        stream.ration = math.inf
        for member in filter(tarfile.TarInfo.isfile, archive):
            yield member.name, member.size, partial(archive.extractfile, member)


class _Rationed(io.BytesIO):
    """Keeps an entry's headers from tarfile once they are too long: a few kilobytes of gzip can cost it hours."""

    ration: float = _TAR_HEADER_BYTES

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.ration -= len(data)
        if self.ration < 0:
            raise tarfile.ReadError("its headers are too long")
        return data


def _over_limit(source: str, limit: str) -> InputError:
    return InputError(f"{source} holds over {limit}, the limit for a bot.")


def _link_error(source: str, name: str) -> InputError:
    return InputError(f"{source} holds a link or a device, {_shown(name)}. A bot may hold only files and folders.")


def _shown(value: object) -> str:
    return printable(str(value)[:200])
