"""How often the verdicts and intervals are wrong, and how many games `compare` needs, by simulation.

python -m benchmarks.verdicts [ratings] [compare] [--runs 1000] [--seeds 400]

`ratings` makes up games between bots of known strength. `compare` plays baseline and small changes to it on real
seeds, and then treats those seeds as the whole world: each simulated comparison draws from them with replacement.
"""

from contextlib import closing
from dataclasses import replace
from itertools import combinations

import click
import numpy as np
from scipy.special import ndtri

from croprl_league.cli.printing.output import print_table
from croprl_league.games import load_game
from croprl_league.league.comparison import MIN_PAIRS, default_field
from croprl_league.league.conditions import choose_conditions
from croprl_league.league.executors.interface import play_all
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.league.pairing.schedule import PairedGames
from croprl_league.runner.bots.bot import load_bot, load_bots, make_bot
from croprl_league.runner.results import Match
from croprl_league.stats.bradley_terry import AVERAGE, POINTS_PER_LOGIT, rate
from croprl_league.stats.means import mean_scores
from croprl_league.stats.outcomes import Outcomes
from croprl_league.stats.placings import Floats
from croprl_league.stats.sequential import confidence_sequence, decide
from croprl_league.stats.verdicts import is_ahead

# Each takes one action away from baseline, when a condition holds.
CHANGES = {
    "no fertilizer in the last 6 months": ("FERTILIZE", "obs.months_elapsed >= 54"),
    "no irrigation in the last year": ("IRRIGATE", "obs.months_elapsed >= 48"),
    "fertilizer only below 0.6 nitrogen": ("FERTILIZE", "obs.soil_nitrogen >= 0.6"),
    "never plants turmeric": ("PLANT[6]", "True"),
}
CHANGED_AGENT = """
def changed(obs, config):
    if {1}:
        obs["legal_actions"] = obs.legal_actions = [action for action in obs.legal_actions if action != {0}]
    return agent(obs, config)
"""
DEFAULT_PAIRS, DEFAULT_MARGIN = 1000, 0.02
LONG_RUN = 30_000  # pairs; no cap in practice


def rating_errors(bots: int, players: int, seeds: int, runs: int, random: np.random.Generator) -> list[str]:
    """A bot's Gumbel luck is fixed by the seed, so Bradley-Terry is the truth, and one seed's games all agree."""
    lineups = np.array(list(combinations(range(bots), players)))
    bot, seed = np.tile(lineups.ravel(), seeds), np.repeat(np.arange(seeds), lineups.size)
    table, strength = np.arange(len(bot)) // players, np.linspace(-1, 1, bots)
    rates = []
    for _ in range(runs):
        luck = random.gumbel(size=(seeds, bots))[seed, bot] - np.euler_gamma
        games = Outcomes(table, seed, bot, strength[bot] + luck, bots)
        ratings, (mean, margin), equals = rate(games), np.squeeze(mean_scores(games)), replace(games, score=luck)
        covered = abs(ratings.rating - AVERAGE - POINTS_PER_LOGIT * strength) <= ratings.margin
        apart = np.array([is_ahead(equals, rate(equals), *pair) for pair in ((0, 1), (1, 0))]).any()
        rates.append([covered.mean(), (abs(mean - strength) <= margin).mean(), apart.mean()])
    return [f"{share:.1%}" for share in np.mean(rates, axis=0)]


def real_scores(seeds: int) -> dict[str, Floats]:
    """Baseline's score on each seed, and each change's, in the games that `compare` would play."""
    game, conditions = load_game("croprl"), choose_conditions(seed=0)
    baseline = load_bot("baseline", game)
    field = load_bots(default_field(game, [baseline]), game)
    contenders = {"baseline": baseline} | {
        name: make_bot("changed", {"main.py": baseline.files["main.py"] + CHANGED_AGENT.format(*change).encode()})
        for name, change in CHANGES.items()
    }
    fixtures = list(PairedGames(conditions, 2 + len(field), seeds))[::2]
    matches = (
        (
            (name, index, one.seats.index(0)),
            Match(
                game.name,
                conditions.climates[one.climate],
                one.seed,
                tuple([bot, bot, *field][i] for i in one.seats),
                replay=False,
            ),
        )
        for name, bot in contenders.items()
        for index, one in enumerate(fixtures)
    )
    scores = {name: np.zeros(seeds) for name in contenders}
    with closing(LocalExecutor()) as executor:
        for (name, index, seat), result in play_all(executor, matches):
            assert not result.seats[seat].failure, result.seats[seat].failure
            scores[name][index] = result.seats[seat].score
    return scores


def trial(new: Floats, old: Floats, margin: float, truth: float) -> tuple[str, int, bool]:
    """The verdict, the games that it took, and whether the interval then held the truth."""
    difference, radius = confidence_sequence(new, old)
    for index in range(MIN_PAIRS - 1, len(new)):
        if (verdict := decide(difference[index], radius[index], margin)) != "undecided":
            break
    return verdict, 2 * (index + 1), abs(difference[index] - truth) <= radius[index]


def comparison_errors(new: Floats, old: Floats, runs: int, random: np.random.Generator) -> list[str]:
    truth, usual_margin = (new - old).mean(), DEFAULT_MARGIN * old.mean()
    false_alarms, covered, games, found = [], [], [], []
    for _ in range(runs):
        drawn = random.integers(len(old), size=LONG_RUN)
        a, b = new[drawn[:DEFAULT_PAIRS]], old[drawn[:DEFAULT_PAIRS]]
        covered.append(trial(a, b, usual_margin, truth)[2])
        # Two ways to be equally strong: each is as likely to have the other's game, or only the means agree.
        # With no margin, the test can't end early as "same", and has every chance to go wrong.
        swap = random.random(DEFAULT_PAIRS) < 0.5
        equals = (np.where(swap, a, b), np.where(swap, b, a)), (a - truth, b)
        false_alarms.append([trial(*pair, 0, 0)[0] in ("better", "worse") for pair in equals])
        verdict, needed, _ = trial(new[drawn], old[drawn], abs(truth), truth)
        games.append(needed)
        found.append(verdict == ("better" if truth > 0 else "worse"))
    power = min(np.mean(found), 1 - 1 / runs)
    unpaired = 2 * (ndtri(0.975) + ndtri(power)) ** 2 * (new.var() + old.var()) / truth**2
    shares = [f"{share:.1%}" for share in (*np.mean(false_alarms, axis=0), np.mean(covered), power)]
    return [f"{truth:+,.0f}", *shares, f"{np.mean(games):,.0f}", f"{unpaired:,.0f}", f"{np.mean(games) / unpaired:.3f}"]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["ratings", "compare"]))
@click.option("--runs", default=1000, help="Simulations for each row.")
@click.option("--seeds", default=400, help="Real seeds to play.")
def main(parts: tuple[str, ...], runs: int, seeds: int) -> None:
    if "ratings" in parts or not parts:
        random, cases = np.random.default_rng(0), [(*table, n) for table in ((2, 2), (6, 4)) for n in (5, 10, 40)]
        headings = ["Bots", "Seats", "Seeds", "Rating covered", "Mean score covered", "Equals told apart"]
        print_table(headings, [(*case, *rating_errors(*case, runs, random)) for case in cases])
    if "compare" in parts or not parts:
        random, scores = np.random.default_rng(0), real_scores(seeds)
        print(
            f"\nbaseline scores {scores['baseline'].mean():,.0f}, with a deviation of {scores['baseline'].std():,.0f}."
        )
        headings = [
            "Change",
            "Effect",
            "False: swapped",
            "False: same mean",
            "Covered",
            "Power",
            "Games",
            "Unpaired",
            "Ratio",
        ]
        print_table(
            headings, [(name, *comparison_errors(scores[name], scores["baseline"], runs, random)) for name in CHANGES]
        )


if __name__ == "__main__":
    main()
