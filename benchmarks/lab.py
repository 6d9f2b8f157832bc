"""How many games a lab needs to place a newcomer, and how quickly a large one shows.

python -m benchmarks.lab [placing] [show] [--runs 20]

`placing` plays made-up games between bots of known strength, through the real lab and the real `evaluate`.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np

import croprl_league as crl
from benchmarks.standings import fill
from croprl_league.league.conditions import choose_conditions
from croprl_league.league.lab.members import LAB
from croprl_league.league.store import Store
from tests.made_up import KnownStrengths, bot_of_strength

BOTS, SPREAD = 50, 150
SHOW = [sys.executable, "-c", "from croprl_league.cli.main import main; main()", "lab", "show"]


def radius(run: crl.Run, bot: str) -> float:
    low, high = run.standings.set_index("bot").rating_interval[bot] or (0, np.inf)
    return (high - low) / 2


def placing(folder: Path, seed: int) -> list[float]:
    """The games of a fresh eval of all, those that the lab needs for the same interval, and both errors."""
    strengths = np.random.default_rng(seed).normal(0, SPREAD, BOTS + 1)
    bots = [bot_of_strength(f"bot{index}", strength) for index, strength in enumerate(strengths)]
    fresh = crl.evaluate(bots, episodes=10, replays="none", seed=seed, out=folder / "fresh")
    lab = crl.Lab(folder / "lab")
    lab.add(bots[:-1], seed=seed)
    lab.run(len(fresh.games)).add(bots[-1])
    games, target = 0, radius(fresh, bots[-1].name)
    while not games or radius(lab, bots[-1].name) > target:
        lab.run(20)
        games += 20
    ratings = [run.standings.set_index("bot").rating[bots[-1].name] - 1500 for run in (fresh, lab)]
    truths = strengths[-1] - strengths.mean(), strengths[-1] - strengths[:-1].mean()
    return [len(fresh.games), games, target, *np.abs(np.subtract(ratings, truths))]


def show(folder: Path, bots: int, games: int) -> None:
    fill(folder, bots, games, games)
    with Store(folder) as store:
        store.set_fact(LAB, choose_conditions())
        store.db.execute("INSERT INTO bot_copies VALUES ('', '{}')")
        store.db.execute("INSERT INTO lab_members SELECT id, NULL, id % 20, '2030-01-01', NULL, 0 FROM bots")
    for label in "packing the rows, which `run` does as it goes", "show", "show":
        start = time.perf_counter()
        subprocess.run([*SHOW, folder], check=True, stdout=subprocess.DEVNULL)
        print(f"{bots} bots, {games:,} games, {label}: {time.perf_counter() - start:.1f} s")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["placing", "show"]))
@click.option("--runs", default=20)
def main(parts: tuple[str, ...], runs: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        if "show" in parts or not parts:
            show(Path(name), 500, 500_000)
        if "placing" in parts or not parts:
            with patch("croprl_league.league.options.LocalExecutor", lambda *_, **__: KnownStrengths()):
                rows = [placing(Path(name, str(seed)), seed) for seed in range(runs)]
            fresh, needed, target, *errors = np.mean(rows, axis=0)
            print(f"To ±{target:.0f}: eval takes {fresh:,.0f} games, and the lab {needed:.0f} ({needed / fresh:.3f}).")
            print(f"The worst run: {max(row[1] / row[0] for row in rows):.3f}. Mean errors: {np.round(errors)} points.")


if __name__ == "__main__":
    main()
