"""Kaggriculture with busy farms: the league against env.run, on one core, with bots confined. Linux only.

python -m benchmarks.kaggriculture EPISODE.json.gz

Both bots play the moves of an episode from Kaggle, on its seed. CPU time counts every process.
"""

import gzip
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import click

import croprl_league
from benchmarks.runner import on_one_core
from benchmarks.timing import tree_cpu
from croprl_league.games import load_game
from croprl_league.league.executors.interface import play_all
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.runner.bots.bot import load_bot
from croprl_league.runner.results import Match

ROUNDS = 3
REPEATS = 5  # of the league's game in each round, so that it is timed for long enough
_TAPE = "import json\n\nMOVES = json.loads({moves!r})\n\n\ndef agent(obs):\n    return MOVES[obs.step]\n"


def timed(play: Callable[[], object], games: int, expected: object) -> tuple[float, float]:
    """CPU and wall seconds a game."""
    cpu, wall = tree_cpu(), time.perf_counter()
    for _ in range(games):
        assert play() == expected
    return (tree_cpu() - cpu) / games, (time.perf_counter() - wall) / games


def race(episode: dict, paths: list[Path], replay: bool) -> None:
    seed, game = episode["info"]["seed"], load_game("kaggriculture")
    match = Match(game.name, {}, seed, tuple(load_bot(path, game) for path in paths), replay)

    def on_kaggle() -> object:
        env = croprl_league.make(game.name, {"seed": seed})
        env.run(list(map(str, paths)))
        if replay:
            gzip.compress(json.dumps(env.toJSON()).encode(), 1)
        return [seat.reward for seat in env.state]

    with closing(LocalExecutor(1)) as executor:

        def in_league() -> object:
            ((_, result),) = play_all(executor, [(0, match)])
            return [seat.score for seat in result.seats]

        in_league()
        scores = episode["rewards"]
        rounds = [(timed(on_kaggle, 1, scores), timed(in_league, REPEATS, scores)) for _ in range(ROUNDS)]
    for index, clock in enumerate(("CPU", "wall")):
        theirs, ours = (statistics.median(sides[side][index] for sides in rounds) for side in (0, 1))
        print(f"replays {replay}, {clock}: env.run {theirs:.2f} s, league {ours:.3f} s, {theirs / ours:.1f}x")


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def main(path: Path) -> None:
    episode = json.loads(gzip.decompress(path.read_bytes()))
    with tempfile.TemporaryDirectory() as folder, on_one_core():
        paths = [Path(folder, f"seat{seat}.py") for seat in range(2)]
        for seat, file in enumerate(paths):
            file.write_text(_TAPE.format(moves=json.dumps([step[seat]["action"] for step in episode["steps"][1:]])))
        for replay in False, True:
            race(episode, paths, replay)


if __name__ == "__main__":
    main()
