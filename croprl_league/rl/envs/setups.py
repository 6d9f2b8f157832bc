"""Who sits at an environment's table, and under what settings: from a task, or as the user gives them."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from croprl_league.config.resolve import Settings, as_mapping, check_settings
from croprl_league.errors import InputError, whole_number
from croprl_league.rl.suite import Task, task_named
from croprl_league.sim.names import MAX_FARMS

Opponent = str | os.PathLike[str] | Callable[..., Any]
Opponents = Opponent | Sequence[Opponent | Sequence[Opponent]] | None  # a seat each; a list in that list is a pool


class Setup(NamedTuple):
    settings: Settings
    learners: int  # in the first seats
    pools: list[list[Any]]  # for each other seat, those who may take it

    @property
    def seats(self) -> int:
        return self.learners + len(self.pools)


def choose_setup(
    players: int | None, configuration: Mapping[str, Any] | None, opponents: Opponents, task: str | None
) -> Setup:
    """`configuration` goes on top of a task's, and `opponents` replace its own. The learners fill its other seats."""
    players = None if players is None else whole_number("players", players, 1, MAX_FARMS)
    pools = [_listed(seat) for seat in _listed(opponents)]
    if task is not None:
        chosen = task_named(task)
        configuration = chosen.settings_under(as_mapping(configuration))
        if opponents is None:
            pools = [[bot] for bot in chosen.opponent_bots()]
        left = chosen.seats - len(pools)
        if left < 1 or players not in (None, left):
            raise _wrong_table(chosen, players or 1, len(pools))
        players = left
    if not all(pools):
        raise InputError("A pool of opponents is empty. Put at least one in it.")
    return Setup(check_settings(configuration), players or 1, pools)


def _wrong_table(task: Task, players: int, opponents: int) -> InputError:
    room = task.seats - players
    way_out = f"Give {room} opponent{'s' * (room != 1)}" if room >= 0 else "Give fewer players"
    return InputError(
        f"{task.name} has {task.seats} seats, not {players + opponents}. "
        f"{way_out}, or let BatchEnv play all the seats that are free."
    )


def _listed(given: Any) -> list[Any]:
    if isinstance(given, Sequence) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]
