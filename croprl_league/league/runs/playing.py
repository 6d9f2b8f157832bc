"""Starts a run, and plays the games that it lacks."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar, Protocol

from croprl_league.errors import command_line
from croprl_league.league.bot_copies import keep_bot, keep_copy
from croprl_league.league.conditions import Conditions
from croprl_league.league.executors.interface import Executor, play_all
from croprl_league.league.options import MachineOptions, executor_from, suited_to
from croprl_league.league.pairing.schedule import Fixture
from croprl_league.league.runs.folders import check_unused, new_store
from croprl_league.league.runs.plan import Permissions, stored_plan
from croprl_league.league.store import Store
from croprl_league.progress import with_progress
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.results import Match

Policy = Callable[[Store, Sequence[Bot], Executor], Iterator[int]]  # yields each game's number once it is stored


class AnyPlan(Protocol):
    """What starting a run and resuming it need to know."""

    FACT: ClassVar[str]  # under which the store keeps it

    @property
    def command(self) -> str: ...

    @property
    def conditions(self) -> Conditions:
        """Those in which its bots must load."""

    @property
    def permissions(self) -> Permissions: ...

    @property
    def games(self) -> int:
        """At most."""


def play_run(
    plan: AnyPlan, bots: Sequence[Bot], policy: Policy, options: MachineOptions, out: Path | None, resume: Path | None
) -> Path:
    """Play to the end, and return the run's folder. Nothing is written until every bot has loaded."""
    if not resume:
        check_unused(out)
    with executor_from(suited_to(bots, options)) as executor:
        executor.check_bots(plan.conditions, bots)
        store = _take_up(resume, plan, bots) if resume else start_run(out, plan, bots)
        with store, telling_how_to_go_on(plan.command, "--resume", store.folder, *plan.permissions.flags()):
            for _ in with_progress(policy(store, bots, executor), plan.games, store.count_games()):
                pass
    return store.folder


def start_run(folder: Path | None, plan: AnyPlan, bots: Sequence[Bot]) -> Store:
    with new_store(folder, plan.conditions.game) as store:
        store.set_fact(plan.FACT, plan)
        for bot in bots:
            keep_bot(store, bot)
    return store


def play_missing(store: Store, bots: Sequence[Bot], executor: Executor) -> Iterator[int]:
    """Play each game of the plan that the store lacks, and yield its number once it is safely stored."""
    plan, ids = stored_plan(store), list(store.bot_names())

    def match(fixture: Fixture) -> Match[Bot]:
        settings, seated = plan.conditions.climates[fixture.climate], tuple(bots[index] for index in fixture.seats)
        return Match(plan.conditions.game, settings, fixture.seed, seated, plan.replays)

    missing = ((fixture, match(fixture)) for fixture in plan.schedule() if not store.has_game(fixture.number))
    for fixture, result in play_all(executor, missing):
        store.add_game(fixture.number, [ids[index] for index in fixture.seats], result)
        yield fixture.number


@contextlib.contextmanager
def telling_how_to_go_on(*command: object) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        error.add_note(f"Finished games are kept. To go on: {command_line(*command)}")
        raise


def _take_up(folder: Path, plan: AnyPlan, bots: Sequence[Bot]) -> Store:
    """The plan may have grown, and a run of release 0.1.0 gets the copies that it lacks."""
    store = Store(folder)
    with store.transaction():
        store.set_fact(plan.FACT, plan)
        for bot in bots:
            keep_copy(store, bot)
    return store
