"""Time and memory of the standings, intervals included, read from a store on disk.

python -m benchmarks.standings [--bots 100] [--games 100000] [--seeds 1000]
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

import click
import numpy as np

from croprl_league.league.store import MAIN_SERIES, Store

SEATS = 4
CLIMATES = ("standard", "glut", "scarcity", "inverted", "random")


def fill(folder: Path, bots: int, games: int, seeds: int) -> None:
    """Made-up games: skill, plus luck that a seed's games share, plus noise, and one forfeit in a hundred."""
    random = np.random.default_rng(0)
    seated = np.array([random.choice(bots, SEATS, replace=False) for _ in range(games)])
    seed = np.arange(games) % seeds
    scores = random.normal(size=bots)[seated] + random.normal(size=(seeds, bots))[seed[:, None], seated]
    scores = np.where(random.random(scores.shape) < 0.01, np.nan, scores + random.normal(size=scores.shape))
    with Store(folder, create=True) as store, store.transaction():
        ids = [store.add_bot(f"bot{index}", "") for index in range(bots)]
        store.db.executemany(
            "INSERT INTO games VALUES (?, ?, ?, ?, ?, 240, NULL, 0)",
            (
                (n, MAIN_SERIES, n, int(seed[n - 1]), CLIMATES[(n + n // seeds) % len(CLIMATES)])
                for n in range(1, games + 1)
            ),
        )
        store.db.executemany(
            "INSERT INTO seats VALUES (?, ?, ?, ?, 'DONE', 0.001, 0)",  # SQLite keeps NaN as null
            ((n + 1, seat, ids[seated[n, seat]], scores[n, seat]) for n, seat in np.ndindex(games, SEATS)),
        )


@click.command()
@click.option("--bots", default=100)
@click.option("--games", default=100_000)
@click.option("--seeds", default=1000)
def main(bots: int, games: int, seeds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        filler = multiprocessing.Process(target=fill, args=(Path(folder), bots, games, seeds))  # its memory is its own
        filler.start()
        filler.join()
        wall, cpu = time.perf_counter(), time.process_time()
        from croprl_league.league.results.standings import standings  # importing scipy is part of the wait

        with Store(Path(folder)) as store:
            rows = standings(store)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    assert len(rows) == bots and all(row.rating_interval and row.score_interval for row in rows)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{games:,} games, {bots:,} bots, {seeds:,} seeds: {wall:.1f} s ({cpu:.1f} s of CPU), {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
