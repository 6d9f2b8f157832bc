"""CPU time to turn each kind of BOT into a bot, at a small size and a large one: python -m benchmarks.bot_files"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import croprl_league as crl
from croprl_league import paths
from croprl_league.games import load_game
from croprl_league.runner.bots.bot import BotSource, load_bot

CHAMPION = (paths.BOTS / "champion.py").read_text("utf-8")


def repository(folder: Path, modules: int, episodes: int) -> Path:
    (folder / "episodes").mkdir(parents=True)
    for number in range(episodes):
        (folder / f"episodes/{number}.json").touch()
    for number in range(modules):
        (folder / f"part{number}.py").write_text(CHAMPION, "utf-8")
    (folder / "main.py").write_text("".join(f"import part{number}\n" for number in range(modules)) + CHAMPION, "utf-8")
    return folder / "main.py"


def with_weights(megabytes: int) -> BotSource:
    weights = np.ones(megabytes * 2**17)
    return lambda obs: int(weights[0])


def cases(folder: Path) -> Iterator[tuple[str, BotSource]]:
    yield "the champion's file", repository(folder / "alone", 0, 0)
    yield "the same, beside 20,000 episodes", repository(folder / "busy", 0, 20_000)
    yield "the same, importing 20 modules of its size", repository(folder / "large", 20, 0)
    yield "a function with 1 MB of weights", with_weights(1)
    yield "a function with 100 MB of weights", with_weights(100)
    crl.play(["baseline"] * 4, seed=1).save(folder / "game.json.gz")
    yield "a recorded seat of CropRL", f"{folder / 'game.json.gz'}@seat=0"


def main() -> None:
    game = load_game("croprl")
    with tempfile.TemporaryDirectory() as folder:
        for name, source in cases(Path(folder)):
            seconds = []
            for _ in range(3):
                started = time.process_time()
                load_bot(source, game)
                seconds.append(time.process_time() - started)
            print(f"{name:45} {1000 * min(seconds):6.0f} ms")


if __name__ == "__main__":
    main()
