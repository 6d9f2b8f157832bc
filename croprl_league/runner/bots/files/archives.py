"""A bot in a .zip, .tar.gz or .tar, which anyone may have made."""

import gzip
import io
import math
import re
import stat
import tarfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO

from croprl_league.errors import InputError
from croprl_league.runner import limits
from croprl_league.runner.bots.files.contents import (
    COUNT_LIMIT,
    SIZE_LIMIT,
    Contents,
    Member,
    collect,
    over_limit,
    shown,
    typed_name,
)

# Browsers name a second download submission.tar (1).gz or submission.tar-2.gz.
ARCHIVE_ENDING = re.compile(r"\.(zip|tgz|tar|tar( ?\(\d+\)|-\d+)?\.gz)\Z", re.IGNORECASE)
_MOST_ENTRIES = 4 * limits.BOT_FILES  # of an archive, with its folders and clutter
_WINDOWS_CLUTTER = ("desktop.ini", "thumbs.db")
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


def read_archive(file: IO[bytes], name: str) -> Contents:
    """Its files, without the top folder if they all share one."""
    start = file.read(tarfile.BLOCKSIZE)  # the name is a poor guide: Safari unzips a download, and people rename them
    file.seek(0)
    members = _zip_members if name.lower().endswith(".zip") else _tar_members
    if is_plain_tar(start):
        members = partial(_tar_members, zipped=False)
    else:
        members = {b"PK": _zip_members, b"\x1f\x8b": _tar_members}.get(start[:2], members)
    try:
        contents = collect(members(file, name), name)
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged, or not the kind of archive that its name says: {shown(error)}.") from None
    while len(tops := {path.partition("/")[0] for path in contents.files if path.lower() not in _WINDOWS_CLUTTER}) == 1:
        top = f"{tops.pop()}/"
        inner = {path: path.removeprefix(top) for path in contents.files if path.startswith(top)}
        if not inner:
            break
        executables = {inner[path] for path in contents.executables if path in inner}
        contents = Contents({new: contents.files[old] for old, new in inner.items()}, executables)
    return contents


def is_plain_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar" and not start.startswith((b"PK\x03\x04", b"\x1f\x8b"))


def _zip_members(file: IO[bytes], source: str) -> Iterator[Member]:
    with zipfile.ZipFile(file) as archive:
        if len(archive.infolist()) > _MOST_ENTRIES:
            raise over_limit(source, COUNT_LIMIT)
        for member in archive.infolist():
            if stat.S_ISLNK(member.external_attr >> 16):
                raise _link_error(source, member.filename)
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack unbounded
                raise InputError(f"{source} uses an unusual compression. Make it with plain zip, which uses deflate.")
            if member.flag_bits & _ZIP_HAS_PASSWORD:
                raise InputError(f"{source} has a password. Make it without one.")
            name = member.orig_filename
            if not member.flag_bits & _ZIP_NAME_IS_UTF8:  # macOS leaves that unsaid, and zipfile then assumes cp437
                name = typed_name(name.encode("cp437").decode(errors="surrogateescape"), "cp437")
            if not name.endswith(("/", "\\")):
                yield Member(name, member.file_size, member.external_attr >> 16, partial(archive.open, member))


def _tar_members(file: IO[bytes], source: str, zipped: bool = True) -> Iterator[Member]:
    # Unpacked up front and bounded, because tarfile itself reads headers and skipped files of any size.
    room = limits.BOT_BYTES + 2048 * limits.BOT_FILES
    data = (gzip.GzipFile(fileobj=file) if zipped else file).read(room + 1)
    if len(data) > room:
        raise over_limit(source, SIZE_LIMIT)
    stream, deadline = _LimitedReader(data), time.thread_time() + _TAR_CPU_SECONDS
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive:
        for count, member in enumerate(archive):
            if count > _MOST_ENTRIES:
                raise over_limit(source, COUNT_LIMIT)
            if len(member.pax_headers) > _TAR_HEADER_FIELDS or time.thread_time() > deadline:
                raise tarfile.ReadError("its headers are too long")
            if member.issparse():
                raise InputError(f"{source} holds a sparse file, {shown(member.name)}. Make a .zip instead.")
            if not member.isfile() and not member.isdir():
                raise _link_error(source, member.name)
            stream.bytes_left = _TAR_HEADER_BYTES
        stream.bytes_left = math.inf
        for member in filter(tarfile.TarInfo.isfile, archive):
            yield Member(member.name, member.size, member.mode, partial(archive.extractfile, member))


class _LimitedReader(io.BytesIO):
    """Keeps an entry's headers from tarfile once they are too long: a few kilobytes of gzip can cost it hours."""

    bytes_left: float = _TAR_HEADER_BYTES

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.bytes_left -= len(data)
        if self.bytes_left < 0:
            raise tarfile.ReadError("its headers are too long")
        return data


def _link_error(source: str, name: str) -> InputError:
    return InputError(f"{source} holds a link or a device, {shown(name)}. A bot may hold only files and folders.")
