"""Freezes today's bots, climates and variants as a new version of the suite. Run: python -m benchmarks.suite

Raise VERSION in croprl_league/rl/suite first: a version that has been released never changes.
"""

import tempfile
import zipfile
from itertools import count, islice
from pathlib import Path
from statistics import fmean
from typing import Any

import click
import msgspec

from croprl_league.config.climates import with_climate_kept
from croprl_league.games import load_game
from croprl_league.league.bench.playing import BenchPlan, play_suite
from croprl_league.league.bench.scores import own_seats
from croprl_league.league.runs.plan import Permissions
from croprl_league.league.runs.playing import play_run
from croprl_league.league.store import Store
from croprl_league.rl import suite
from croprl_league.runner.bots.bot import Bot, make_bot
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.seeds import FIRST_HELD_OUT

GAME = load_game("croprl")
FIELDS = {
    1: [],
    2: ["champion"],
    4: ["champion", "baseline", "starter"],
    8: ["champion", "baseline", "starter", "cartel", "calendar", "monoculture", "bully"],
}
BLUFFERS = ["bluffer", "bully", "bluffer"]
QUICK = {"maxMonths": 18, "textObservation": True}
FULL_SEEDS, QUICK_SEEDS = 24, 3
IDLER = make_bot("idler", {ENTRY: b"def agent(obs):\n    return 0\n"})


def unscored_suite() -> suite.Suite:
    seeds = count(FIRST_HELD_OUT)

    def task(name: str, seats: int, opponents: list[str], **settings: Any) -> suite.Task:
        quick = name.startswith("quick-")
        kept = with_climate_kept(GAME.check_settings(settings | QUICK if quick else settings), GAME.name)
        return suite.Task(name, seats, kept, opponents, list(islice(seeds, QUICK_SEEDS if quick else FULL_SEEDS)))

    levels, climates = ("easy", "medium", "hard"), ("glut", "scarcity", "inverted", "random")
    full = [task(f"{level}-{seats}", seats, FIELDS[seats], difficulty=level) for level in levels for seats in FIELDS]
    full += [task(climate, 4, FIELDS[4], marketClimate=climate) for climate in climates]
    full += [task("smallholder", 4, FIELDS[4], **GAME.variants()["smallholder"].configuration)]
    full += [task("strangers", 4, ["stranger"] * 3), task("bluffers", 4, BLUFFERS)]
    full += [task(f"copies-{seats}", seats, []) for seats in (4, 8)]
    quick = [
        task("quick-solo", 1, []),
        task("quick-hard", 4, FIELDS[4], difficulty="hard"),
        task("quick-random", 4, FIELDS[4], marketClimate="random"),
        task("quick-bluffers", 4, BLUFFERS),
        task("quick-copies", 2, []),
    ]
    return suite.Suite(full, quick)


def write(tasks: suite.Suite) -> None:
    """A line a task."""
    parts = {name: b",\n".join(map(msgspec.json.encode, getattr(tasks, name))).decode() for name in ("full", "quick")}
    suite.TASKS_FILE.write_text(f'{{"full": [\n{parts["full"]}\n], "quick": [\n{parts["quick"]}\n]}}\n')
    suite.suite.cache_clear()


def rupees(bot: Bot, quick: bool, workers: int | None) -> list[list[float]]:
    """For each task, the mean of the bot's seats on each seed."""
    plan = BenchPlan(suite.VERSION, quick, 60, False, Permissions())
    with tempfile.TemporaryDirectory() as folder:
        play_run(plan, [bot], play_suite, {"workers": workers} if workers else {}, Path(folder), None)
        with Store(Path(folder)) as store:
            return [[fmean(seat.score for seat in game) for game in games] for _, games in own_seats(store)]


def scored(tasks: list[suite.Task], quick: bool, workers: int | None) -> list[suite.Task]:
    idle, reference = (rupees(bot, quick, workers) for bot in (IDLER, suite.frozen_bot(suite.REFERENCE)))
    return [
        msgspec.structs.replace(task, idle=low, reference=high)
        for task, low, high in zip(tasks, idle, reference, strict=True)
    ]


@click.command()
@click.option("--workers", type=click.IntRange(1))
def main(workers: int | None) -> None:
    if suite.TASKS_FILE.exists():
        raise click.UsageError(f"Suite {suite.VERSION} is frozen already. Raise VERSION to make another.")
    tasks = unscored_suite()
    sources = GAME.bundled_bots() | {"stranger": Path(__file__).with_name("stranger.py").read_bytes()}
    with zipfile.ZipFile(suite.BOTS_FILE, "w") as archive:
        for name in sorted({name for task in tasks.full + tasks.quick for name in task.opponents}):
            archive.writestr(zipfile.ZipInfo(f"{name}.py"), sources[name], zipfile.ZIP_DEFLATED)
    write(tasks)
    try:
        write(suite.Suite(scored(tasks.full, False, workers), scored(tasks.quick, True, workers)))
    except BaseException:
        suite.TASKS_FILE.unlink()  # it has no scores yet
        raise


if __name__ == "__main__":
    main()
