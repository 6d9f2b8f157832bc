"""Plays a bot through the suite, into a folder that can be resumed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, NamedTuple

import msgspec

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.league.bot_copies import keep_bot, kept_bot
from croprl_league.league.conditions import Conditions
from croprl_league.league.executors.interface import Executor, play_all
from croprl_league.league.options import MachineOptions, with_permissions
from croprl_league.league.runs.plan import Permissions
from croprl_league.league.store import Store
from croprl_league.rl import suite
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.results import Match

GAME = "croprl"


class BenchPlan(msgspec.Struct, frozen=True):
    FACT: ClassVar[str] = "bench"
    command: ClassVar[str] = "bench"

    version: int  # of the suite
    quick: bool
    step_seconds: float
    replays: bool
    permissions: Permissions

    @property
    def tasks(self) -> list[suite.Task]:
        return suite.suite().quick if self.quick else suite.suite().full

    @property
    def games(self) -> int:
        return sum(len(task.seeds) for task in self.tasks)

    @property
    def conditions(self) -> Conditions:
        return Conditions(GAME, load_game(GAME).version, 1, {"": self.settings(self.tasks[0])}, 0)

    def settings(self, task: suite.Task) -> Json:
        return task.settings | {"actTimeout": self.step_seconds}


class Fixture(NamedTuple):
    number: int  # from 1
    task: suite.Task
    seed: int
    seats: list[str | None]  # the opponents' names, and None for the bot


def fixtures(tasks: Sequence[suite.Task]) -> Iterator[Fixture]:
    """The table moves one seat on with each seed."""
    games = ((task, turn, seed) for task in tasks for turn, seed in enumerate(task.seeds))
    for number, (task, turn, seed) in enumerate(games, 1):
        table: list[str | None] = [*[None] * task.copies, *task.opponents]
        yield Fixture(number, task, seed, table[turn % task.seats :] + table[: turn % task.seats])


def bench_plan(store: Store) -> BenchPlan:
    plan: BenchPlan | None = store.fact(BenchPlan.FACT, BenchPlan)
    if not plan:
        raise InputError(f"{store.folder} does not hold a run of bench.")
    if plan.version != suite.VERSION:
        raise InputError(f"{store.folder} holds suite {plan.version}, and this release has only suite {suite.VERSION}.")
    return plan


def resumed_bench(folder: Path, options: MachineOptions) -> tuple[BenchPlan, Bot]:
    with Store(folder) as store:
        store.require_writable()
        plan, kept = bench_plan(store), kept_bot(store, min(store.bot_names()), load_game(GAME))
    if not kept:
        raise InputError(f"{folder} has lost the copy of its bot. Start a new run.")
    (bot,) = with_permissions([kept], load_game(GAME), options)
    plan.permissions.require_again(Permissions.of([bot], plan.version), folder)
    return plan, bot


def play_suite(store: Store, bots: Sequence[Bot], executor: Executor) -> Iterator[int]:
    """Play each game that the store lacks, and yield its number once it is stored. `bots` has only the one to score."""
    plan, (bot,) = bench_plan(store), bots
    names = dict.fromkeys(name for task in plan.tasks for name in task.opponents)
    opponents = {name: replace(suite.frozen_bot(name), name=f"suite-{name}") for name in names}
    with store.transaction():
        if len(store.bot_names()) == 1:
            for opponent in opponents.values():
                keep_bot(store, opponent)
    players = {None: bot} | opponents
    ids = dict(zip(players, store.bot_names(), strict=True))

    def match(game: Fixture) -> Match[Bot]:
        seated = tuple(players[name] for name in game.seats)
        return Match(GAME, plan.settings(game.task), game.seed, seated, plan.replays)

    missing = ((game, match(game)) for game in fixtures(plan.tasks) if not store.has_game(game.number))
    for game, result in play_all(executor, missing):
        store.add_game(game.number, [ids[name] for name in game.seats], result)
        yield game.number
