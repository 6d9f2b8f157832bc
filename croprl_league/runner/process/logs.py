"""A bot's output in one game, capped."""

from croprl_league.runner import limits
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
