"""Plays a bot through the suite, into a folder that can be resumed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.league.bot_copies import keep_bot, kept_bot
from croprl_league.league.conditions import Conditions
from croprl_league.league.executors.interface import play_all
from croprl_league.league.options import MachineOptions, executor_from, suited_to, with_permissions
from croprl_league.league.runs.folders import check_unused, new_store
from croprl_league.league.runs.plan import Permissions
from croprl_league.league.runs.playing import telling_how_to_go_on
from croprl_league.league.store import Store
from croprl_league.progress import with_progress
from croprl_league.rl import suite
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.results import Match

BENCH, GAME = "bench", "croprl"


class BenchPlan(msgspec.Struct, frozen=True):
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
    plan: BenchPlan | None = store.fact(BENCH, BenchPlan)
    if not plan:
        raise InputError(f"{store.folder} does not hold a run of bench.")
    if plan.version != suite.VERSION:
        raise InputError(f"{store.folder} holds suite {plan.version}, and this release has only suite {suite.VERSION}.")
    return plan


def taken_up(folder: Path, options: MachineOptions) -> tuple[BenchPlan, Bot]:
    with Store(folder) as store:
        store.require_writable()
        plan, kept = bench_plan(store), kept_bot(store, min(store.bot_names()), load_game(GAME))
    if not kept:
        raise InputError(f"{folder} has lost the copy of its bot. Start a new run.")
    (bot,) = with_permissions([kept], load_game(GAME), options)
    plan.permissions.require_again(Permissions.of([bot], plan.version), folder)
    return plan, bot


def play_suite(plan: BenchPlan, bot: Bot, options: MachineOptions, out: Path | None, resume: Path | None) -> Path:
    """Play the games that the folder lacks, and return it. Nothing is written until the bot has loaded."""
    names = dict.fromkeys(name for task in plan.tasks for name in task.opponents)
    bots = {None: bot} | {name: replace(suite.frozen_bot(name), name=f"suite-{name}") for name in names}
    clock = {"actTimeout": plan.step_seconds}

    def match(game: Fixture) -> Match[Bot]:
        seated = tuple(bots[name] for name in game.seats)
        return Match(GAME, game.task.settings | clock, game.seed, seated, plan.replays)

    if not resume:
        check_unused(out)
    with executor_from(suited_to([bot], options)) as executor:
        conditions = Conditions(GAME, load_game(GAME).version, 1, {"": plan.tasks[0].settings | clock}, 0)
        executor.check_bots(conditions, [bot])
        store = Store(resume) if resume else _start(out, plan, list(bots.values()))
        with store, telling_how_to_go_on(BENCH, "--resume", store.folder, *plan.permissions.flags()):
            ids = dict(zip(bots, store.bot_names(), strict=True))
            missing = ((game, match(game)) for game in fixtures(plan.tasks) if not store.has_game(game.number))
            for game, result in with_progress(play_all(executor, missing), plan.games, store.count_games()):
                store.add_game(game.number, [ids[name] for name in game.seats], result)
    return store.folder


def _start(folder: Path | None, plan: BenchPlan, bots: Sequence[Bot]) -> Store:
    with new_store(folder, GAME) as store:
        store.set_fact(BENCH, plan)
        for bot in bots:
            keep_bot(store, bot)
    return store
