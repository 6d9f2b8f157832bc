"""A bot's output in one game, capped."""

import os
import re

from croprl_league import paths
from croprl_league.runner import limits
from croprl_league.runner.guest.loading import ENTRY, place
from croprl_league.runner.guest.wire import REFUSAL
from croprl_league.text import printable

REMARK = "[game] "  # starts a line that the runner added
_HALF = limits.LOG_BYTES // 2


class Log:
    def __init__(self) -> None:
        self._start = self._end = b""
        self._dropped = 0
        self._step: int | None = None

    def add(self, data: bytes, step: int) -> None:
        if step != self._step:
            self._step = step
            ends_line = (self._end or self._start or b"\n").endswith(b"\n")
            data = (b"" if ends_line else b"\n") + b"[step %d]\n" % step + data
        room = _HALF - len(self._start)
        self._start += data[:room]
        end = self._end + data[room:]
        self._dropped += max(0, len(end) - _HALF)
        self._end = end[-_HALF:]

    def text(self) -> str:
        """Safe to print: line breaks are the only control characters left."""
        gap = b"\n[%d bytes left out]\n" % self._dropped if self._dropped else b""
        text = (self._start + gap + self._end).decode(errors="replace").expandtabs()
        return "\n".join(printable(line.removesuffix("\r")) for line in text.split("\n"))


def remarks_in(log: str, most: int = 5) -> list[str]:
    """The first few different things that the game told the bot's author."""
    lines = (line.removeprefix(REMARK) for line in log.splitlines() if line.startswith(REMARK))
    return list(dict.fromkeys(lines))[:most]


def refusals_in(log: str) -> list[str]:
    return [line for line in log.splitlines() if line.startswith(REFUSAL)]


def in_authors_terms(log: str, folder: str, label: str) -> str:
    """This machine's paths in a traceback mean nothing to the bot's author."""
    if 'File "' not in log:
        return log
    log = log.replace(f'File "{os.path.join(folder, ENTRY)}"', f'File "{label}"')
    log = re.sub(r'File "[^"\n]{0,500}?[/\\](site|dist)-packages[/\\]', 'File "', log)
    for prefix in folder, os.path.dirname(os.__file__), paths.PACKAGE.parent:
        log = log.replace(f'File "{prefix}{os.sep}', 'File "')
    return log


def place_in(output: str, folder: str, label: str) -> str:
    """The bot's innermost line in the traceback that faulthandler printed, if it did."""
    dump = output.rpartition("Fatal Python error")[2]
    found = re.search(rf'File "{re.escape(folder)}.([^"]{{1,200}})", line (\d{{1,9}}) in', dump)
    return place(found[1], found[2], label) if found else label
