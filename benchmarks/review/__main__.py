"""Does the review find planted blunders, does its advice pay, and does it keep quiet about noise?

python -m benchmarks.review [advice] [blunders] [--first-seed 10000] [--scale 1]

Games have four seats and take the climates in turn. The review was developed on seeds under 4,000, without HELD_OUT.
Each game's result goes to stderr as it ends.
"""

import itertools
import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import click
import numpy as np
from scipy import stats
from threadpoolctl import threadpool_limits

import croprl_league as crl
from benchmarks.review.blunders import HELD_OUT, KINDS, TUNED_ON, first_chance
from benchmarks.review.table import Change, Table
from croprl_league.cli.printing.output import print_table
from croprl_league.rl.review import mistakes
from croprl_league.rl.review.candidates import candidates
from croprl_league.rl.review.decisions import decisions
from croprl_league.sim import names

BLUNDER = 2000  # rupees that a planted move must cost the real bots, to count as one
FUTURES = 12  # in which each move is tried by the real bots
MOST_FUTURES = 48  # for a planted move whose cost is too near BLUNDER to tell
ADVISED_GAMES = {"champion": 60, "baseline": 20}
PLANTED_GAMES = 5  # of each kind, for each bot


class Planted(NamedTuple):
    bot: str
    kind: str
    own_cost: float  # when the bot itself plays on
    champions_cost: float  # when the champion does
    place: float  # in the review's list, from 1
    seconds: float


class Advised(NamedTuple):
    listed: int
    noise: int  # of those listed
    claimed: float  # NaN if there was no advice
    gain: float


def real_cost(table: Table, change: Change, successor: str | None = None) -> float:
    """Futures are added until the cost is two standard errors from BLUNDER, on either side."""
    costs = -table.gains(change, range(FUTURES), successor)
    while len(costs) < MOST_FUTURES and abs(costs.mean() - BLUNDER) < 2 * stats.sem(costs):
        costs = np.append(costs, -table.gains(change, range(len(costs), len(costs) + FUTURES), successor))
    return float(costs.mean())


def plant(bot: str, kind: str, seed: int) -> Planted | None:
    table = Table(bot, seed)
    if not (change := first_chance(table, kind, seed)):
        return None
    own = real_cost(table, change)
    champions = own if bot == "champion" or own < BLUNDER else real_cost(table, change, "champion")
    steps, replay, start = table.play(change), table.finish(), time.process_time()
    places = [place for place, one in enumerate(crl.review(replay, 0).mistakes, 1) if one.step in steps]
    return Planted(bot, kind, round(own), round(champions), min(places, default=np.inf), time.process_time() - start)


def advise(bot: str, seed: int) -> Advised:
    replay = Table(bot, seed).finish()
    if not (found := crl.review(replay, 0).mistakes):
        return Advised(0, 0, np.nan, np.nan)
    table, top = Table(bot, seed), found[0]
    table.play_until(lambda: table.seen.step == top.step)
    gain = table.gains(Change(names.ACTION_NAMES.index(top.better)), range(FUTURES)).mean()
    return Advised(len(found), count_noise(replay, found), top.cost, round(gain))


def count_noise(replay: crl.Replay, found: Sequence[mistakes.Mistake]) -> int:
    """A listed move was noise if, on many new futures, its cost is under half the least that is reported."""
    by_step = {one.decision.step: one for one in candidates(decisions(replay, 0))}
    again = [by_step[one.step]._replace(options=[names.ACTION_NAMES.index(one.better)]) for one in found]
    return sum(int(mistakes.weigh(one, 1000, seed=99)[0][0] < mistakes.LEAST_COST / 2) for one in again)


def advice_row(bot: str, games: list[Advised]) -> list[Any]:
    listed, noise, claimed, gains = np.array(games).T
    gains = gains[listed > 0]
    gain = f"{gains.mean():+,.0f} ±{stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains):,.0f}"
    return [
        bot,
        f"{len(gains)} of {len(games)}",
        f"{np.nanmean(claimed):,.0f}",
        gain,
        f"{noise.sum():.0f} of {listed.sum():.0f}",
    ]


def blunder_row(label: str, games: list[Planted]) -> list[Any]:
    costly = [one for one in games if one.own_cost >= BLUNDER]
    blunders = [one for one in costly if one.champions_cost >= BLUNDER]
    return [label, *(f"{sum(one.place <= 3 for one in some)} of {len(some)}" for some in (blunders, costly, games))]


def blunder_rows(games: list[Planted]) -> Iterator[list[Any]]:
    for kind in KINDS:
        yield blunder_row(kind, [one for one in games if one.kind == kind])
    for label, kinds in ("kinds tuned on", TUNED_ON), ("kinds held out", HELD_OUT):
        yield blunder_row(label, [one for one in games if one.kind in kinds])
    for bot in ADVISED_GAMES:
        yield blunder_row(bot, [one for one in games if one.bot == bot])
    yield blunder_row("all", games)


def on_all_cores(measure: Callable[..., Any], cases: list[tuple[Any, ...]]) -> Iterator[Any]:
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
        for case, result in zip(cases, pool.map(measure, *zip(*cases, strict=True)), strict=True):
            click.echo(f"{case[-1]} {result}", err=True)
            yield result


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["advice", "blunders"]))
@click.option("--first-seed", default=10_000)
@click.option("--scale", default=1.0, help="A factor on the numbers of games.")
def main(parts: tuple[str, ...], first_seed: int, scale: float) -> None:
    threadpool_limits(1)
    crl.review(Table("baseline", 0).finish(), 0)  # so that compiling is not timed
    if "advice" in parts or not parts:
        rows = []
        for bot, count in ADVISED_GAMES.items():
            seeds = range(first_seed, first_seed + round(scale * count))
            rows.append(advice_row(bot, [*on_all_cores(advise, [(bot, seed) for seed in seeds])]))
        print_table(["Bot", "Games with advice", "Cost claimed", "Gain from taking it", "Noise among all listed"], rows)
    if "blunders" in parts or not parts:
        # A round is not a multiple of five games, so each kind meets each climate.
        cases = itertools.product(range(round(scale * PLANTED_GAMES)), KINDS, ADVISED_GAMES)
        seeded = [(bot, kind, seed) for seed, (_, kind, bot) in enumerate(cases, first_seed + 1000)]
        games = [one for one in on_all_cores(plant, seeded) if one]
        print_table(["In the top three", "Blunders", "Costly to the bot itself", "All planted"], blunder_rows(games))
        seconds = [one.seconds for one in games]
        print(f"CPU time of a review: median {np.median(seconds):.1f} s, longest {max(seconds):.1f} s")


if __name__ == "__main__":
    main()
