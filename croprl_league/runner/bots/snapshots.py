"""Puts bots' files on disk, each in a folder of its own, for their processes to load."""

import math
import shutil
import tempfile
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import LRUCache

from croprl_league.runner.bots.record import Bot


@dataclass(frozen=True)
class Snapshot:
    """A bot on this machine's disk. It is small, so it is cheap to send to a worker with every match."""

    name: str
    digest: str
    folder: str
    entry_label: str = ""
    remote: bool = False
    trusted: bool = False
    executables: frozenset[str] = frozenset()
    environment: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)


def write_snapshot(bot: Bot, workspace: Path) -> Snapshot:
    folder = workspace / bot.digest
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=workspace) as draft:  # renamed into place, so it is whole or absent
            for name, content in bot.files.items():
                path = Path(draft, "bot", name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            Path(draft, "bot").rename(folder)
    for name in bot.executables:  # the digest doesn't cover run bits
        if not (folder / name).stat().st_mode & 0o100:
            (folder / name).chmod(0o755)
    return Snapshot(
        bot.name, bot.digest, str(folder), bot.entry_label, bot.remote, bot.trusted, bot.executables, bot.environment
    )


class CacheIndex:
    """Which bots a place holds, so that it doesn't grow for ever however many pass through it."""

    def __init__(self, capacity: int = 2**30) -> None:
        self._capacity = capacity  # bytes
        self._sizes = LRUCache[str, int](math.inf, int)  # by digest; only `surplus` knows which may be dropped

    def __contains__(self, digest: object) -> bool:
        return digest in self._sizes

    def use(self, bot: Bot) -> None:
        if self._sizes.get(bot.digest) is None:
            self._sizes[bot.digest] = sum(len(content) + 8192 for content in bot.files.values())

    def surplus(self, in_use: Container[str]) -> Iterator[str]:
        """Forgets and yields the digests to drop."""
        for _ in range(len(self._sizes)):
            if self._sizes.currsize <= self._capacity:
                break
            digest, size = self._sizes.popitem()
            if digest in in_use:
                self._sizes[digest] = size
            else:
                yield digest


class SnapshotCache(CacheIndex):
    """The snapshots in one workspace."""

    def __init__(self, workspace: Path, capacity: int = 2**30) -> None:
        super().__init__(capacity)
        self._workspace = workspace

    def put(self, bot: Bot) -> Snapshot:
        self.use(bot)
        return write_snapshot(bot, self._workspace)

    def make_room(self, in_use: Container[str]) -> None:
        for digest in self.surplus(in_use):
            shutil.rmtree(self._workspace / digest, ignore_errors=True)
