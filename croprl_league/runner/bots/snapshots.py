"""Puts bots' files on disk, each in a folder of its own, for their processes to load."""

import shutil
import tempfile
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path

from croprl_league.runner.bots.bot import Bot


@dataclass(frozen=True)
class Snapshot:
    """A bot on this machine's disk. It is small, so it is cheap to send to a worker with every match."""

    name: str
    digest: str
    folder: str
    entry_label: str
    lone_file: bool
    remote: bool


def shelve(bot: Bot, workspace: Path) -> Snapshot:
    folder = workspace / bot.digest
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=workspace) as draft:  # renamed into place, so it is whole or absent
            for name, content in bot.files.items():
                path = Path(draft, "bot", name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            Path(draft, "bot").rename(folder)
    return Snapshot(bot.name, bot.digest, str(folder), bot.entry_label, bot.lone_file, bot.remote)


class Stock:
    """Which bots a place holds, so that it doesn't grow for ever however many pass through it."""

    def __init__(self, capacity: int = 2**30) -> None:
        self._capacity, self._total = capacity, 0  # bytes
        self._sizes: dict[str, int] = {}  # by digest, the one used longest ago first

    def __contains__(self, digest: object) -> bool:
        return digest in self._sizes

    def use(self, bot: Bot) -> None:
        if bot.digest in self._sizes:
            self._sizes[bot.digest] = self._sizes.pop(bot.digest)
        else:
            self._sizes[bot.digest] = sum(len(content) + 8192 for content in bot.files.values())
            self._total += self._sizes[bot.digest]

    def surplus(self, in_use: Container[str]) -> Iterator[str]:
        """Forgets and yields the digests to drop."""
        for digest in list(self._sizes) if self._total > self._capacity else ():
            if self._total > self._capacity and digest not in in_use:
                self._total -= self._sizes.pop(digest)
                yield digest


class Shelf(Stock):
    def __init__(self, workspace: Path, capacity: int = 2**30) -> None:
        super().__init__(capacity)
        self._workspace = workspace

    def put(self, bot: Bot) -> Snapshot:
        self.use(bot)
        return shelve(bot, self._workspace)

    def make_room(self, in_use: Container[str]) -> None:
        for digest in self.surplus(in_use):
            shutil.rmtree(self._workspace / digest, ignore_errors=True)
