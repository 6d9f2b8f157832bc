"""Opens a file that the user named for output. One that exists is never overwritten, and a failed one is removed."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from croprl_league.errors import InputError


@contextlib.contextmanager
def new_binary_file(out: Path) -> Iterator[BinaryIO]:
    try:
        file = out.open("xb")
    except OSError as error:
        raise InputError(f"Can't write {out}: {error.strerror}. Choose another --out.") from None
    try:
        with file:
            yield file
    except BaseException:
        out.unlink(missing_ok=True)
        raise


@contextlib.contextmanager
def new_file(out: Path) -> Iterator[TextIO]:
    with new_binary_file(out) as file, io.TextIOWrapper(file, encoding="utf-8", newline="") as text:
        yield text
