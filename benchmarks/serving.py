"""A real `croprl league serve` on loopback, for the site's benchmarks and tests."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tests.commands import CROPRL

Server = subprocess.Popen[str]


@contextmanager
def serving(folder: Path, *options: str, **popen: Any) -> Iterator[Server]:
    command = [*CROPRL, "league", "serve", str(folder), "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as server:
        try:
            yield server
        finally:
            server.terminate()


def greeting(server: Server) -> str:
    """All that it prints as it starts. Less, if it ends first."""
    assert server.stdout
    text = ""
    while "Ctrl-C" not in text and (line := server.stdout.readline()):
        text += line
    return text


def address_in(text: str) -> str | None:
    found = re.search(r"is at (\S+)", text)
    return found[1] if found else None
