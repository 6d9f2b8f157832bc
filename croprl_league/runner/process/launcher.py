"""Gives bots their processes, and keeps warm what they import."""

import os
import sys
import tempfile
from collections import OrderedDict
from itertools import count
from pathlib import Path
from typing import Any, Self

import msgspec

from croprl_league.errors import RunnerError
from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.guest import wire
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.forking import ForkServer
from croprl_league.runner.process.seat import Seat
from croprl_league.runner.process.spawning import Spawner
from croprl_league.runner.process.table import Table

_MOST_SERVERS = 8
_SURVEY_SECONDS = 30
_CAN_FORK = sys.platform == "linux"


class Survey(msgspec.Struct):
    imports: list[str] = []
    habits: list[str] = []


class Launcher:
    """One for each worker. Snapshots must be shelved in its `workspace`. Not thread-safe."""

    def __init__(self, sandbox: bool = True, workspace: Path | None = None) -> None:
        if sandbox and (problem := sandbox_problem()):
            raise RunnerError(f"Bots can't be confined here: {problem}.")
        self.sandbox = sandbox
        self._temporary = None if workspace else new_workspace()
        self.workspace = Path(self._temporary.name if self._temporary else str(workspace)).resolve()
        self._origins: OrderedDict[tuple[bool, frozenset[str]], ForkServer | Spawner] = OrderedDict()
        self._surveys: dict[str, Survey] = {}
        self._scratch_root, self._serials = tempfile.mkdtemp(dir=self.workspace), count()

    def seat(self, bot: Snapshot, kind: str, entropy: int = 0, configuration: bytes = b"") -> Seat:
        """A fresh process, which loads the bot when it is first asked."""
        confined = self.sandbox and not bot.remote
        imports = [] if kind == wire.SURVEY else self.survey(bot).imports
        scratch = os.path.join(self._scratch_root, str(next(self._serials))) if confined else None
        if scratch:
            os.mkdir(scratch)
        try:
            seat = self._start(bot, confined, imports, scratch)
        except RunnerError:
            # Its server has died, perhaps of a library that this bot imports. Then the bot meets that itself.
            self._surveys.get(bot.digest, Survey()).imports = []
            seat = self._start(bot, confined, [], scratch)
        job: dict[str, Any] = {"kind": kind, "folder": bot.folder, "label": bot.entry_label, "lone_file": bot.lone_file}
        seat.send(job | {"scratch": scratch, "entropy": entropy, "configuration": configuration})
        return seat

    def survey(self, bot: Snapshot) -> Survey:
        """What the bot's source shows. Even parsing it is left to a confined process."""
        if bot.digest not in self._surveys:
            with Table() as table:
                seat = table.add(self.seat(bot, wire.SURVEY))
                seat.ask(None, 0, _SURVEY_SECONDS)
                table.gather()
            self._surveys[bot.digest] = msgspec.convert(seat.answer or {}, Survey)
        return self._surveys[bot.digest]

    def trim(self, most: int = _MOST_SERVERS) -> None:
        """Between games: close the servers that were used longest ago."""
        while len(self._origins) > most:
            self._origins.popitem(last=False)[1].close()

    def close(self) -> None:
        self.trim(0)
        if self._temporary:
            self._temporary.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, bot: Snapshot, confined: bool, imports: list[str], scratch: str | None) -> Seat:
        """There is a server for each set of third-party libraries, because a fork costs more the more is loaded."""
        key = confined, frozenset(name.partition(".")[0] for name in imports) - sys.stdlib_module_names
        origin = self._origins.pop(key, None)
        if origin and not origin.alive():
            origin.close()
            origin = None
        self._origins[key] = origin or (ForkServer(self.workspace, confined) if _CAN_FORK else Spawner())
        return Seat(bot, self._origins[key], imports, scratch)


def new_workspace() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="croprl-", ignore_cleanup_errors=True)
