"""How soon a newcomer's rank is stable, on the ladder and under random pairing. Run: python -m benchmarks.ladder

A league of simulated bots has known strengths, and a game orders its table by strength plus Gumbel noise, which is the
Plackett-Luce model. Both ways of pairing use the league's own ratings, start from the same settled league, and
meet the same newcomers. A rank is stable from the first of STREAK games in a row that leave it within TOLERANCE places
of the true one.
"""

import copy
import math
import random
from collections.abc import Callable
from itertools import combinations
from statistics import mean, median
from typing import NamedTuple

import click
import numpy as np

from croprl_league.hosting.storage.settings import Settings
from croprl_league.league.pairing.ladder import Contender, draw_table
from croprl_league.stats.glicko import Skill, rate, refit, refit_is_due

BOTS, SEATS, SETTLING_GAMES = 100, 4, 10_000
TOLERANCE, STREAK, MOST_OWN_GAMES = 5, 20, 400
NOISE = 400 / math.log(10)

Pairing = Callable[[list[Contender], random.Random], list[Contender]]


class Wait(NamedTuple):
    league_games: int
    own_games: int


def ladder(field: list[Contender], chance: random.Random) -> list[Contender]:
    return draw_table(field, SEATS, Settings().settle_games, chance)


def at_random(field: list[Contender], chance: random.Random) -> list[Contender]:
    return chance.sample(field, SEATS)


class Simulation:
    def __init__(self, strengths: list[float]) -> None:
        self.strengths = strengths
        self.field = [Contender(bot, bot, Skill(), 0) for bot in range(len(strengths))]
        self.points = np.zeros((BOTS, BOTS))
        self.games = self.games_at_last_fit = 0

    def with_newcomer(self, strength: float) -> "Simulation":
        joined = copy.deepcopy(self)
        joined.strengths.append(strength)
        joined.field.append(Contender(BOTS - 1, BOTS - 1, Skill(), 0))
        return joined

    def play(self, pairing: Pairing, chance: random.Random) -> list[int]:
        table = pairing(self.field, chance)
        scores = {one.bot: self.strengths[one.bot] - NOISE * math.log(chance.expovariate(1)) for one in table}
        for one, skill in zip(table, rate([one.skill for one in table], list(scores.values())), strict=True):
            self.field[one.bot] = one._replace(skill=skill, games=one.games + 1)
        for winner, loser in combinations(sorted(scores, key=scores.__getitem__, reverse=True), 2):
            self.points[winner, loser] += 1
        self.games += 1
        if refit_is_due(self.games, self.games_at_last_fit):
            totals = np.column_stack([*self.points.nonzero(), self.points[self.points > 0]])
            skills = refit([one.skill for one in self.field], totals, SEATS)
            self.field = [one._replace(skill=skill) for one, skill in zip(self.field, skills, strict=True)]
            self.games_at_last_fit = self.games
        return list(scores)

    def coverage(self) -> float:
        """The share of 95% intervals that hold the true strength, once both have the same mean."""
        shift = mean(one.skill.rating for one in self.field) - mean(self.strengths)
        intervals = (one.skill.interval for one in self.field)
        return mean(low <= true + shift <= high for true, (low, high) in zip(self.strengths, intervals, strict=True))


def settled_league(spread: float, chance: random.Random, games: int = SETTLING_GAMES) -> Simulation:
    league = Simulation([chance.gauss(0, spread) for _ in range(BOTS - 1)])
    for _ in range(games):
        league.play(ladder, chance)
    return league


def time_to_stable(settled: Simulation, strength: float, pairing: Pairing, chance: random.Random) -> Wait:
    league, streak = settled.with_newcomer(strength), list[Wait]()
    true_rank = sum(other > strength for other in settled.strengths)
    while len(streak) < STREAK:
        if BOTS - 1 in league.play(pairing, chance):
            newcomer = league.field[-1]
            rank = sum(one.skill.rating > newcomer.skill.rating for one in league.field)
            wait = Wait(league.games - settled.games, newcomer.games)
            streak = [*streak, wait] if abs(rank - true_rank) <= TOLERANCE else []
            if not streak and newcomer.games >= MOST_OWN_GAMES:
                return wait
    return streak[0]


@click.command()
@click.option("--leagues", default=5, show_default=True, help="For each spread of strengths.")
@click.option("--newcomers", default=20, show_default=True, help="For each league.")
def main(leagues: int, newcomers: int) -> None:
    for spread in 250, 500:
        chance, waits, covered = random.Random(spread), {ladder: list[Wait](), at_random: list[Wait]()}, []
        for _ in range(leagues):
            league = settled_league(spread, chance)
            covered.append(league.coverage())
            for _ in range(newcomers):
                strength = chance.gauss(0, spread)
                for pairing, found in waits.items():
                    found.append(time_to_stable(league, strength, pairing, chance))
        print(f"Strengths with a deviation of {spread} points; {mean(covered):.0%} of intervals hold the true one")
        for count in Wait._fields:
            for average in median, mean:
                ours, theirs = (average(getattr(wait, count) for wait in found) for found in waits.values())
                label = f"{average.__name__} {count.replace('_', ' ')}"
                print(f"  {label:20} ladder {ours:6.0f}   random {theirs:6.0f}   ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
