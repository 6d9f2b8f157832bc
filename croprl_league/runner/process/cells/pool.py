"""A worker's fork servers, and the cells that wait for their bots' next games."""

import math
import sys
import tempfile
from collections.abc import Hashable
from pathlib import Path

from cachetools import LRUCache

from croprl_league.errors import RunnerError
from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.limits import MEGABYTE
from croprl_league.runner.process.cells.cell import Cell
from croprl_league.runner.process.cells.forking import ForkServer, Tier

_MOST_SERVERS = 8
_IDLE_BYTES, _LEAST_WEIGHT = 2048 * MEGABYTE, 32 * MEGABYTE  # so at most 64 cells


class CellPool:
    def __init__(self, workspace: Path, namespaces: bool) -> None:
        self._workspace = workspace
        self._tier = None if namespaces else Tier.LANDLOCK
        # Neither drops anything by itself: that would end a bot in the middle of a game.
        self._servers = LRUCache[Hashable, ForkServer](math.inf)
        self._idle = LRUCache[Hashable, list[Cell]](math.inf, _weight)

    def tier(self, confined: bool) -> Tier:
        """Kernels forbid namespaces in many ways, so the only test is to make a cell."""
        if confined and not self._tier:
            self._tier, empty = Tier.NAMESPACES, tempfile.mkdtemp(dir=self._workspace)
            try:
                cell = self.new(Snapshot("a test", "", empty), True, [], b"")
                cell.open(0, math.inf)
                cell.close()
            except RunnerError:
                self._tier = Tier.LANDLOCK
                if server := self._servers.pop((Tier.NAMESPACES, frozenset()), None):
                    server.close()
        return self._tier if confined and self._tier else Tier.UNCONFINED

    def new(self, bot: Snapshot, confined: bool, imports: list[str], compiled: bytes) -> Cell:
        """There is a server for each set of third-party libraries, because a fork costs more the more is loaded."""
        tier = self.tier(confined)
        libraries = frozenset(name.partition(".")[0] for name in imports) - sys.stdlib_module_names
        key = tier, libraries
        if key in self._servers and not self._servers[key].alive():
            self._servers.pop(key).close()
        if key not in self._servers:
            self._servers[key] = ForkServer(self._workspace, tier, libraries)
        return Cell(self._servers[key], bot, self._workspace, imports, compiled)

    def take(self, key: Hashable) -> Cell | None:
        if key not in self._idle:
            return None
        *others, cell = self._idle.pop(key)
        if others:
            self._idle[key] = others
        return cell

    def give_back(self, key: Hashable, cell: Cell) -> None:
        self._idle[key] = [*self._idle.get(key, ()), cell]
        self._servers.get(cell.server.key)  # which counts as using it

    def trim(self, idle_bytes: int = _IDLE_BYTES, servers: int = _MOST_SERVERS) -> None:
        while self._idle.currsize > idle_bytes:
            for cell in self._idle.popitem()[1]:
                cell.close()
        while len(self._servers) > servers:
            self._servers.popitem()[1].close()

    def close(self) -> None:
        self.trim(0, 0)


def _weight(cells: list[Cell]) -> int:
    return sum(max(_LEAST_WEIGHT, cell.weight) for cell in cells)
