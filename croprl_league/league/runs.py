"""A round robin or a comparison in a folder: planned once, stored game by game, and resumable."""

import contextlib
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.league.conditions import Conditions
from croprl_league.league.executors.interface import Executor, play_all
from croprl_league.league.pairing.schedule import Fixture, PairedGames, RoundRobin
from croprl_league.league.store import FILE_NAME, Store
from croprl_league.runner.bots.bot import Bot, load_bots
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.runner.results import Match

RUNS_FOLDER = Path("runs")
_OUR_NAMES = (FILE_NAME, "replays", "logs", "pages", "report.html")


class Question(msgspec.Struct, frozen=True):
    """What a comparison asks of its first two bots."""

    by: Literal["score", "placing"]
    margin: float  # a smaller difference counts as none
    relative: bool  # whether the margin is a fraction of the second bot's mean


class Plan(msgspec.Struct, frozen=True):
    conditions: Conditions
    sources: list[str]  # where each bot came from, to load it again
    digests: list[str]
    episodes: int  # in a comparison, the most pairs of games
    replays: bool
    question: Question | None = None  # None in a round robin

    @property
    def command(self) -> str:
        return "compare" if self.question else "eval"

    def schedule(self) -> RoundRobin | PairedGames:
        return (PairedGames if self.question else RoundRobin)(self.conditions, len(self.sources), self.episodes)


def make_plan(
    conditions: Conditions,
    sources: Sequence[str],
    bots: Sequence[Bot],
    episodes: int,
    replays: bool,
    question: Question | None = None,
) -> Plan:
    origins = [_origin(source, bot) for source, bot in zip(sources, bots, strict=True)]
    return Plan(conditions, origins, [bot.digest for bot in bots], episodes, replays, question)


def check_unused(folder: Path | None) -> None:
    """Raise unless a run can go in this folder without overwriting anything."""
    if folder and folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    if folder and (taken := [name for name in _OUR_NAMES if (folder / name).exists()]):
        way_out = f". An unfinished eval or compare goes on with --resume {folder}" if FILE_NAME in taken else ""
        raise InputError(f"{folder} already holds {taken[0]}. Choose another --out{way_out}.")


def new_store(folder: Path | None) -> Store:
    """In this folder, or else in a new one under runs/."""
    with _undone_on_failure(folder := _claim(folder)):
        return Store(folder, create=True)


def start_run(folder: Path | None, plan: Plan, bots: Sequence[Bot]) -> Store:
    with _undone_on_failure(folder := _claim(folder)):
        store = Store(folder, create=True)
        with store.transaction():
            store.set_fact("plan", plan)
            for bot in bots:
                store.add_bot(bot.name, bot.digest)
    return store


def stored_plan(store: Store) -> Plan:
    plan: Plan | None = store.fact("plan", Plan)
    if plan is None:
        raise InputError(f"{store.folder} does not hold a run of eval or compare.")
    return plan


def reload_bots(store: Store, sources: Sequence[str] = ()) -> list[Bot]:
    """A stored run's bots, from where they were or from `sources`. Raises if they or the rules have changed."""
    plan = stored_plan(store)
    game, names = load_game(plan.conditions.game), list(store.bot_names().values())
    if game.version != plan.conditions.rules_version:
        raise InputError(f"{store.folder} was played under rules {plan.conditions.rules_version}, not {game.version}.")
    if sources and len(sources) != len(names):
        raise InputError(f"{store.folder} is a run of {len(names)} bots ({', '.join(names)}), not {len(sources)}.")
    bots = load_bots(sources or plan.sources, game)
    for bot, name, digest in zip(bots, names, plan.digests, strict=True):
        if bot.digest != digest:
            raise InputError(
                f"{name} has changed since {store.folder} began. Put the old one back, or start a new run."
            )
    return [replace(bot, name=name) for bot, name in zip(bots, names, strict=True)]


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


def _origin(source: str, bot: Bot) -> str:
    """A source that means the same from any folder, as text that JSON can hold."""
    is_folder = os.path.isdir(source) and bot.entry_label.lower() == ENTRY  # not one that shares a bundled bot's name
    origin = str(Path(source).absolute()) if is_folder or os.path.isfile(source) else source
    return origin.encode(errors="replace").decode()


def _claim(folder: Path | None) -> Path:
    check_unused(folder)
    try:
        folder = folder or _dated_folder()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE_NAME).touch(exist_ok=False)
    except OSError as error:
        raise InputError(f"Can't write to {folder or RUNS_FOLDER}: {error.strerror}. Choose another --out.") from None
    return folder


@contextlib.contextmanager
def _undone_on_failure(folder: Path) -> Iterator[None]:
    """A database with no plan could be neither resumed nor started again."""
    try:
        yield
    except BaseException:
        for suffix in "", "-wal", "-shm":
            (folder / f"{FILE_NAME}{suffix}").unlink(missing_ok=True)
        raise


def _dated_folder() -> Path:
    RUNS_FOLDER.mkdir(exist_ok=True)
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    for attempt in count(1):
        folder = RUNS_FOLDER / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            break
    return folder
