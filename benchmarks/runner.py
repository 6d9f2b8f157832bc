"""The league's runner against Kaggle's. Linux only; bots are confined throughout.

python -m benchmarks.runner [speed] [workers] [start] [memory] [--cpu] [--episode KAGGRICULTURE.json.gz]

`speed` is light, replays, kaggriculture, numba, weights and real, each of which can be run alone.
With --cpu they count the CPU time of all processes, which other work on the machine moves much less than wall time.
"""

import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import click
import psutil

import croprl_league
from benchmarks.timing import tree_cpu
from croprl_league import paths
from croprl_league.agents import load_agent
from croprl_league.games import load_game
from croprl_league.games.interface import ACTIVE
from croprl_league.league.executors.interface import play_all
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.league.store import Store
from croprl_league.runner.bots.bot import load_bot
from croprl_league.runner.results import Match
from croprl_league.structs import structs

EVAL = [sys.executable, str(paths.BUNDLED / "tools" / "eval.py")]
ROUNDS = 3
STARTERS = ("starter",) * 4


@contextmanager
def on_one_core() -> Iterator[None]:
    """Processes started inside share that core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)


def counts_cpu() -> bool:
    return bool(click.get_current_context().params["cpu"])


def now() -> float:
    return tree_cpu() if counts_cpu() else time.perf_counter()


def league_round(
    executor: LocalExecutor, game: str, seeds: Sequence[int], replay: bool, bots: Sequence[str] = STARTERS
) -> tuple[float, dict[int, object]]:
    """Seconds a game, with each result stored as `eval` stores it, and the scores by seed."""
    loaded = tuple(load_bot(bot, load_game(game)) for bot in bots)
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder), create=True) as store:
        bot, scores, start = store.add_bot("bot", ""), dict[int, object](), now()
        matches = enumerate(Match(game, {}, seed, loaded, replay) for seed in seeds)
        for number, result in play_all(executor, matches):
            store.add_game(number, [bot] * len(result.seats), result)
            scores[result.seed] = [seat.score for seat in result.seats]
        return (now() - start) / len(seeds), scores


def kaggle_round(game: str, seeds: Sequence[int], replay: bool, bots: Sequence[str]) -> tuple[float, dict[int, object]]:
    with tempfile.TemporaryDirectory() as folder:
        scores, start = dict[int, object](), now()
        for seed in seeds:
            env = croprl_league.make(game, {"seed": seed})
            scores[seed] = [seat.reward for seat in env.run(list(bots))[-1]]
            if replay:
                Path(folder, f"{seed}.json.gz").write_bytes(gzip.compress(json.dumps(env.toJSON()).encode(), 1))
        return (now() - start) / len(seeds), scores


def own_work(seeds: Sequence[int], bots: Sequence[str]) -> tuple[float, dict[int, object]]:
    """Seconds a game of the bots' thinking and the rules alone, in this process. Loading and copying are left out."""
    clock = time.process_time if counts_cpu() else time.perf_counter
    game, seconds, scores = load_game("croprl"), 0.0, dict[int, object]()
    for seed in seeds:
        agents = [load_agent(game.bundled_bots().get(bot) or Path(bot).read_bytes()) for bot in bots]
        episode = game.start({}, seed, len(bots))
        configuration = structs(episode.configuration)
        while ACTIVE in episode.statuses:
            seen = {
                seat: structs(episode.observation(seat))
                for seat, status in enumerate(episode.statuses)
                if status == ACTIVE
            }
            began = clock()
            episode.step(
                [agent(seen[seat], configuration) if seat in seen else None for seat, agent in enumerate(agents)], {}
            )
            seconds += clock() - began
        scores[seed] = [seat["reward"] for seat in episode.state()]
    return seconds / len(seeds), scores


def race(
    label: str, game: str, bots: Sequence[str], count: int, repeats: int, replay: bool = False, overhead: bool = False
) -> None:
    """Rounds alternate between the sides, on the same seeds. The league repeats them, to be timed for long enough."""
    with on_one_core(), closing(LocalExecutor(1)) as executor:
        league_round(executor, game, [0], replay, bots), kaggle_round(game, [0], replay, bots)
        rounds, needed = [], []
        for index in range(ROUNDS):
            seeds = [1 + index * count + offset for offset in range(count)]
            theirs, their_scores = kaggle_round(game, seeds, replay, bots)
            ours, our_scores = league_round(executor, game, seeds * repeats, replay, bots)
            assert our_scores == their_scores
            rounds.append((theirs / ours, theirs, ours))
            if overhead:
                own, own_scores = own_work(seeds, bots)
                assert own_scores == our_scores
                needed.append((ours / own - 1, own))
    ratio, theirs, ours = sorted(rounds)[ROUNDS // 2]
    spread = f"{min(rounds)[0]:.1f} to {max(rounds)[0]:.1f}"
    print(f"{label}: env.run {1000 * theirs:.0f} ms, league {1000 * ours:.1f} ms, {ratio:.1f}x ({spread})")
    if needed:
        extra, own = sorted(needed)[ROUNDS // 2]
        print(f"  thinking and the rules {1000 * own:.1f} ms; the league adds {extra:.0%}")


def starter_with(folder: str, opening: str, move: str = "{}") -> str:
    """The path of a bot that runs `opening` as it loads, and wraps the starter's action in `move`."""
    source = load_game("croprl").bundled_bots()["starter"].decode()
    last = f"def wrapped(obs, config):\n    return {move.format('agent(obs, config)')}\n"
    Path(folder, "main.py").write_text(f"{opening}\n{source}\n{last}")
    return str(Path(folder, "main.py"))


def light() -> None:
    race("CropRL, four light bots", "croprl", STARTERS, 4, 20)


def replays() -> None:
    race("the same, both writing replays", "croprl", STARTERS, 4, 20, replay=True)


def kaggriculture() -> None:
    if episode := click.get_current_context().params["episode"]:
        subprocess.run([sys.executable, "-m", "benchmarks.kaggriculture", episode], check=True)
    else:
        race("Kaggriculture, two starters (give --episode for busy farms)", "kaggriculture", ["starter"] * 2, 2, 4)


def numba() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "fast.py").write_text(
            "import numba\n@numba.njit(cache=True)\ndef same(value):\n    return value\n"
        )
        race(
            "four bots with a cached numba helper",
            "croprl",
            [starter_with(folder, "from fast import same", "same({})")] * 4,
            3,
            10,
        )


def weights() -> None:
    """The first game, which is not timed for the ratio, is where the league pays."""
    with tempfile.TemporaryDirectory() as folder:
        bots = [starter_with(folder, "import time\ntime.sleep(1)"), *STARTERS[1:]]
        race("a bot that loads for 1 s, and three light ones", "croprl", bots, 2, 20)


def real() -> None:
    search = str(paths.BUNDLED / "examples" / "search_bot.py")
    for label, bot, repeats in ("baselines", "baseline", 5), ("champions", "champion", 1), ("search bots", search, 1):
        race(f"four {label}", "croprl", [bot] * 4, 1, repeats, overhead=True)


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


SPEED = (light, replays, kaggriculture, numba, weights, real)
PARTS = {part.__name__: [part] for part in (*SPEED, workers, start, memory)} | {"speed": list(SPEED)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--episode", type=click.Path(exists=True), help="A Kaggriculture replay for both bots to play again.")
@click.option("--cpu", is_flag=True, help="Time the games in CPU seconds of all processes, for a busy machine.")
def main(parts: tuple[str, ...], episode: str | None, cpu: bool) -> None:
    """Run these parts, or else speed, workers and start."""
    for name in parts or ("speed", "workers", "start"):
        for part in PARTS[name]:
            part()


if __name__ == "__main__":
    main()
