"""One bot in a process of its own, as in a game, but shown whatever its caller chooses."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from croprl_league.games.interface import Json
from croprl_league.runner.bots.record import Bot
from croprl_league.runner.bots.snapshots import write_snapshot
from croprl_league.runner.guest import wire
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.process.seat import Seat
from croprl_league.runner.process.table import Table

Ask = Callable[[Json, int, float], Seat]  # an observation, its step and the seconds allowed; the seat has the outcome


@contextmanager
def solo(bot: Bot, sandbox: bool, entropy: int, configuration: Json) -> Iterator[Ask]:
    with Launcher(sandbox) as launcher, Table() as table:
        snapshot = write_snapshot(bot, launcher.workspace)
        seat = table.add(launcher.seat(snapshot, wire.PLAY, entropy, msgspec.msgpack.encode(configuration)))

        def ask(observation: Any, step: int, seconds: float) -> Seat:
            seat.ask(observation, step, seconds)
            table.gather()
            return seat

        yield ask
