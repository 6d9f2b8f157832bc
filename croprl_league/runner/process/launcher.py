"""Gives bots their processes, and keeps warm what they import and load."""

import contextlib
import math
import os
import sys
import tempfile
import threading
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

import msgspec
from cachetools import LRUCache

from croprl_league.errors import RunnerError
from croprl_league.games.interface import TIMEOUT
from croprl_league.runner import limits
from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.guest import wire
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.runner.process.cells.cell import Cell
from croprl_league.runner.process.cells.forking import Tier
from croprl_league.runner.process.cells.pool import CellPool
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.seat import Seat
from croprl_league.runner.process.spawning import Spawner
from croprl_league.runner.process.table import Table

_SURVEY_SECONDS = 30
_WORTH_LOADING_ONCE = 0.003  # seconds. Below this, the libraries that a head start needs cost each fork more.
_CAN_FORK = sys.platform == "linux"


class Survey(msgspec.Struct):
    """What a bot's source shows: see guest/survey.py."""

    imports: list[str] = []  # dotted names, some of them not modules
    habits: list[str] = []  # league/check.py explains those that matter on Kaggle
    variables: list[str] = []  # that it reads from its environment
    before_line: int = 0  # from here on, its file must run in every game


@dataclass
class _Known:
    """What this launcher has found out about a bot."""

    survey: Survey = field(default_factory=Survey)
    compiled: bytes = b""
    surveyed: bool = False
    rehearsed: bool = False


class Launcher:
    """One for each worker. Snapshots must be written into its `workspace`. Not thread-safe."""

    def __init__(self, sandbox: bool = True, workspace: Path | None = None, namespaces: bool = True) -> None:
        """Namespaces are used if they are asked for and the kernel allows them."""
        if sandbox and (problem := sandbox_problem()):
            raise RunnerError(f"Bots can't be confined here: {problem}.")
        self.sandbox = sandbox
        self.turn: threading.Lock | None = None  # held by whichever game is running, if several share this
        self._temporary = None if workspace else new_workspace()
        self.workspace = Path(self._temporary.name if self._temporary else str(workspace)).resolve()
        self._pool = CellPool(self.workspace, namespaces)
        self._known = LRUCache[Hashable, _Known](256 * limits.MEGABYTE, lambda known: 2**16 + len(known.compiled))

    def seat(
        self, bot: Snapshot, kind: str, entropy: int = 0, configuration: bytes = b"", loading_time: float = 0
    ) -> Seat:
        """A fresh process, which loads the bot when it is first asked.

        With a `loading_time`, as much of the bot as can be is loaded once for all its games, within that time.
        """
        known = _Known() if kind == wire.SURVEY else self._know(bot)
        if not _CAN_FORK:
            seat = Seat(bot, Spawner(bot, self.workspace, known.survey.imports, known.compiled))
        else:
            seat = self._seat_in_cell(bot, kind, known, loading_time if self._confines(bot) else 0)
        if seat.running:
            seat.send({"kind": kind, "entropy": entropy, "configuration": configuration})
        return seat

    def survey(self, bot: Snapshot) -> Survey:
        return self._know(bot).survey

    def hidden_variables(self, seat: Seat) -> list[str]:
        """Those that the bot has read or may read, and that are set here but not for it."""
        if not seat.origin.confined:
            return []
        named = set(self.survey(seat.bot).variables) - seat.origin.variables - seat.bot.environment.keys()
        return sorted((named | set(seat.missed)) & os.environ.keys())

    def begin_rehearsal(self, bot: Snapshot) -> bool:
        """True once for a bot that has numba keep what it compiles."""
        known = self._know(bot)
        wanted = not known.rehearsed and "caches" in known.survey.habits
        known.rehearsed = True
        return wanted and any(name.partition(".")[0] == "numba" for name in known.survey.imports)

    def keep_compiled(self, seat: Seat, table: Table) -> None:
        """At the end of a rehearsal."""
        known = self._know(seat.bot)
        known.compiled = _compiled_by(seat, table) or known.compiled
        self._known[_identity(seat.bot)] = known

    def has_namespaces(self) -> bool:
        return self._pool.tier(self.sandbox) is Tier.NAMESPACES

    def trim(self) -> None:
        """Between games: close what was used longest ago, if there is too much."""
        if self.turn:
            self._pool.trim(servers=sys.maxsize)  # another game may be using any of them
        else:
            self._pool.trim()

    def close(self) -> None:
        self._pool.close()
        if self._temporary:
            self._temporary.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _confines(self, bot: Snapshot) -> bool:
        return self.sandbox and not bot.remote and not bot.trusted

    def _know(self, bot: Snapshot) -> _Known:
        """Even parsing a bot's source is left to a confined process."""
        if (known := self._known.get(_identity(bot))) is None:
            with Table() as table:
                seat = table.add(self.seat(bot, wire.SURVEY))
                survey = msgspec.convert(table.ask(seat, None, _SURVEY_SECONDS) or {}, Survey)
                known = self._known[_identity(bot)] = _Known(survey, _compiled_by(seat, table), surveyed=True)
            # There, a process can be shown only its own entry in /proc, and only before any of the bot's code runs.
            reads_proc = "reads_proc" in survey.habits or "psutil" in survey.imports
            if reads_proc and self._confines(bot) and not self.has_namespaces():
                survey.before_line = 0
        return known

    def _seat_in_cell(self, bot: Snapshot, kind: str, known: _Known, loading_time: float) -> Seat:
        for attempts_left in 2, 1, 0:
            while idle := self._pool.take(key := _purpose(bot, known, loading_time)):
                with contextlib.suppress(RunnerError):  # it has ended, as it does if a game spoils its files
                    return self._seat_in(idle, bot, key)
                idle.close()
            before_line = known.survey.before_line if loading_time and attempts_left else 0
            cell = self._new_cell(bot, known)
            start = cell.open(before_line, loading_time or math.inf)
            if kind == wire.PROBE and cell.opening.fault == TIMEOUT:  # a second try would take as long again
                cell.close()
                return cell.opening
            if before_line:
                known.survey.before_line = start.before_line if start.seconds > _WORTH_LOADING_ONCE else 0
            if not before_line or (known.survey.before_line and not start.spoiled):
                break
            cell.close()
        return self._seat_in(cell, bot, _purpose(bot, known, loading_time))

    def _new_cell(self, bot: Snapshot, known: _Known) -> Cell:
        try:
            return self._pool.new(bot, self._confines(bot), known.survey.imports, known.compiled)
        except RunnerError:
            # Its server has died, perhaps of a library that this bot imports. Then the bot meets that itself.
            known.survey.imports = []
            return self._pool.new(bot, self._confines(bot), [], known.compiled)

    def _seat_in(self, cell: Cell, bot: Snapshot, key: Hashable) -> Seat:
        seat = Seat(bot, cell, cell.close if key is None else partial(self._pool.give_back, key, cell))
        seat.inherit(cell.opening)
        return seat


def _purpose(bot: Snapshot, known: _Known, loading_time: float) -> Hashable:
    """Seats that agree in this can use one cell. None if the cell is of no further use."""
    if not known.surveyed:
        return None
    entry = os.stat(os.path.join(bot.folder, ENTRY))  # the cache may have dropped the folder, and made it anew
    loading = len(known.compiled), known.survey.before_line if loading_time else 0
    return _identity(bot), entry.st_mtime_ns, bot.entry_label, bot.executables, loading


def _identity(bot: Snapshot) -> Hashable:
    return bot.digest, bot.trusted, bot.remote, tuple(bot.environment.items())


def _compiled_by(seat: Seat, table: Table) -> bytes:
    seat.longest_reply = limits.COMPILED_BYTES
    answer = table.ask(seat, None, _SURVEY_SECONDS)
    return answer if isinstance(answer, bytes) else b""


def new_workspace() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="croprl-", ignore_cleanup_errors=True)
