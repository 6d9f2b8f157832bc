"""The league's runner against Kaggle's, and its behaviour under load. Linux only; bots are confined throughout.

python -m benchmarks.runner [speed] [workers] [start] [timeouts] [memory]
"""

import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
import psutil

import croprl_league
from croprl_league import paths
from croprl_league.games import load_game
from croprl_league.league.executors.interface import play_all
from croprl_league.league.executors.local import LocalExecutor, available_cores
from croprl_league.league.store import Store
from croprl_league.runner.bots.bot import load_bot
from croprl_league.runner.results import Match, Result

EVAL = [sys.executable, str(paths.BUNDLED / "tools" / "eval.py")]
ROUNDS = 3


@contextmanager
def on_one_core() -> Iterator[None]:
    """Processes started inside share that core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)


def starter_games(executor: LocalExecutor, game: str, seeds: Iterable[int], replay: bool = False) -> Iterator[Result]:
    rules = load_game(game)
    bots = (load_bot("starter", rules),) * rules.variants()["standard"].players
    matches = ((seed, Match(game, {}, seed, bots, replay)) for seed in seeds)
    return (result for _, result in play_all(executor, matches))


def league_round(executor: LocalExecutor, game: str, seeds: list[int], replay: bool) -> tuple[float, dict[int, object]]:
    """Seconds a game, with each result stored as `eval` stores it, and the scores by seed."""
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder), create=True) as store:
        bot, scores, start = store.add_bot("starter", ""), dict[int, object](), time.perf_counter()
        for number, result in enumerate(starter_games(executor, game, seeds, replay)):
            store.add_game(number, [bot] * len(result.seats), result)
            scores[result.seed] = [seat.score for seat in result.seats]
        return (time.perf_counter() - start) / len(seeds), scores


def kaggle_round(game: str, seeds: list[int], replay: bool) -> tuple[float, dict[int, object]]:
    players = load_game(game).variants()["standard"].players
    with tempfile.TemporaryDirectory() as folder:
        scores, start = dict[int, object](), time.perf_counter()
        for seed in seeds:
            env = croprl_league.make(game, {"seed": seed})
            scores[seed] = [seat.reward for seat in env.run(["starter"] * players)[-1]]
            if replay:
                Path(folder, f"{seed}.json.gz").write_bytes(gzip.compress(json.dumps(env.toJSON()).encode(), 1))
        return (time.perf_counter() - start) / len(seeds), scores


def speed() -> None:
    """Rounds alternate between the sides, on the same seeds. The league repeats them, to be timed for long enough."""
    for game, replay, count, repeats in (
        ("croprl", False, 6, 20),
        ("croprl", True, 6, 20),
        ("kaggriculture", False, 2, 4),
    ):
        with on_one_core(), closing(LocalExecutor(1)) as executor:
            league_round(executor, game, [0], replay), kaggle_round(game, [0], replay)
            rounds = []
            for index in range(ROUNDS):
                seeds = [1 + index * count + offset for offset in range(count)]
                theirs, their_scores = kaggle_round(game, seeds, replay)
                ours, our_scores = league_round(executor, game, seeds * repeats, replay)
                assert our_scores == their_scores
                rounds.append((theirs / ours, theirs, ours))
        ratio, theirs, ours = sorted(rounds)[ROUNDS // 2]
        spread = f"{min(rounds)[0]:.1f} to {max(rounds)[0]:.1f}"
        times = f"env.run {1000 * theirs:.0f} ms, league {1000 * ours:.1f} ms"
        print(f"{game}, replays {replay}: {times}, {ratio:.1f}x ({spread})")


def workers() -> None:
    """A lone worker's bots spread over every core unless it is held to one, so it is timed both ways."""
    with closing(LocalExecutor(1)) as held, closing(LocalExecutor(1)) as free, closing(LocalExecutor(2)) as two:
        rounds = []
        for _ in range(4):
            with on_one_core():
                times = [league_round(held, "croprl", list(range(150)), False)[0]]
            rounds.append(times + [league_round(pool, "croprl", list(range(150)), False)[0] for pool in (free, two)])
    on_one, on_all, double = (1 / statistics.median(times) for times in zip(*rounds[1:], strict=True))
    print(f"two workers: {double:.0f} games/s")
    print(f"one worker on one core: {on_one:.0f} games/s, so {double / on_one:.2f}x")
    print(f"one worker on all cores: {on_all:.0f} games/s, so {double / on_all:.2f}x")


def start() -> None:
    times = []
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(6):
            began = time.perf_counter()
            command = [*EVAL, "baseline", "starter", "--climate", "inverted", "--episodes", "5"]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            times.append(time.perf_counter() - began)
    print(f"a warm five-game eval: {statistics.median(times[1:]):.2f} s")


def timeouts() -> None:
    with closing(LocalExecutor(4 * available_cores())) as executor:
        seats = [seat for result in starter_games(executor, "croprl", range(2000)) for seat in result.seats]
    failures, slowest = sum(seat.failure is not None for seat in seats), max(seat.slowest_step for seat in seats)
    print(f"2,000 games on {executor.workers} workers: {failures} failures, slowest step {1000 * slowest:.0f} ms")


def memory() -> None:
    """The lasting processes of a real `eval`: itself, its workers and their fork servers."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--players", "4", "--episodes", "20000", "--replays", "none", "--out", folder]
        run = psutil.Popen([*EVAL, "starter", *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        time.sleep(5)
        for mark in 1000, 5000, 10000, 19800:
            with Store(Path(folder)) as store:
                while store.count_games() < mark and run.poll() is None:
                    time.sleep(0.25)
            family = [run, *run.children(), *(server for worker in run.children() for server in worker.children())]
            print(f"after {mark:,} games: {sum(process.memory_info().rss for process in family) / 2**20:.0f} MB")
        run.wait()


PARTS = {part.__name__: part for part in (speed, workers, start, timeouts, memory)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """Run these parts, or else speed, workers and start."""
    for name in parts or ("speed", "workers", "start"):
        PARTS[name]()


if __name__ == "__main__":
    main()
