"""Finds bots that give up their own result for another team's.

In a shared market, honest bots help and hurt each other about as much as a cheat does, so a lift alone is no evidence.
What marks a cheat is its own play. benchmarks/integrity.py measures how often each test is right.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from croprl_league.hosting.integrity.games import Games
from croprl_league.stats.bradley_terry import POINTS_PER_LOGIT
from croprl_league.stats.placings import Floats

_CHANCE = 0.01  # that luck alone takes any bot past one of the two bars below, by Bonferroni's bound
_HONEST_DROP = 0.1  # of the share of rivals beaten; two bots that like the same crops cost each other about this
_HONEST_FOLLOWING = 0.1  # a slope; most bots avoid a glut or ignore it, and `bully`, which crowds to win, has 0.06
_FEWEST_GAMES = 8


class Throwing(NamedTuple):
    bot: int
    friend: int  # a side
    games: int  # with the friend at the table
    beaten_with: float  # the share of its rivals that it finished above
    beaten_without: float


class Shadowing(NamedTuple):
    bot: int
    games: int
    following: float  # 1 if its products change exactly as its table's do, and 0 if they don't depend on the table


def throwers(games: Games, sides: Mapping[int, int]) -> Iterator[Throwing]:
    """Bots that do far worse than their rating whenever one other side is at the table.

    `sides` has the bots that may be suspects or friends.
    """
    seats, rating = games.bot.shape[1], games.ratings()[games.bot]
    expected = special.expit((rating[:, :, None] - rating[:, None, :]) / POINTS_PER_LOGIT)
    beaten = (games.points().sum(axis=2) - 0.5) / (seats - 1)
    surprise = (games.points() - expected).sum(axis=2) / (seats - 1)
    side = np.array([sides.get(bot, 0) for bot in games.ids.tolist()])[games.bot]
    bar = _CHANCE / max(1, len(sides) * len(set(sides.values())))
    for index, bot in enumerate(games.ids.tolist()):
        own = games.bot == index
        tables, results = side[own.any(axis=1)], surprise[own]
        met, counts = np.unique(tables, return_counts=True)
        enough = (counts >= _FEWEST_GAMES) & (len(tables) - counts >= _FEWEST_GAMES)
        for friend in set(met[enough].tolist()) - {0, sides[bot]} if bot in sides else ():
            there = (tables == friend).any(axis=1)
            drop, error = _difference(results[~there], results[there])
            if drop + special.stdtrit(len(there) - 2, bar) * error > _HONEST_DROP:
                shares = float(beaten[own][there].mean()), float(beaten[own][~there].mean())
                yield Throwing(bot, friend, int(there.sum()), *shares)


def shadowers(games: Games, suspects: Mapping[int, int]) -> Iterator[Shadowing]:
    """Bots that sell whatever those at their table usually sell, which spoils the price for both.

    It goes by what the others usually sell, because in any one game all of them chase the same good prices.
    """
    usual = np.zeros((len(games.ids), games.mix.shape[2]))
    np.add.at(usual, games.bot, games.mix)
    usual /= np.bincount(games.bot.ravel())[:, None]
    others = (usual[games.bot].sum(axis=1, keepdims=True) - usual[games.bot]) / (games.bot.shape[1] - 1)
    for index, bot in enumerate(games.ids.tolist()):
        own = games.bot == index
        table, mix = others[own] - others[own].mean(axis=0), games.mix[own] - usual[index]
        spread = (table**2).sum()
        if bot in suspects and len(mix) >= 2 * _FEWEST_GAMES and spread > 1e-6:
            slope = (table * mix).sum() / spread
            error = np.linalg.norm((table * (mix - slope * table)).sum(axis=1)) / spread  # White's, by game
            if slope + special.stdtrit(len(mix) - 2, _CHANCE / len(suspects)) * error > _HONEST_FOLLOWING:
                yield Shadowing(bot, len(mix), float(slope))


def lifted(games: Games, sides: Mapping[int, int], bot: int) -> dict[int, tuple[int, int]]:
    """Sides that rank higher for this bot's games, with their ranks without and with them. Its own is left out."""
    others = {other: side for other, side in sides.items() if side != sides[bot]}
    before = _ranks(games.without(int(np.searchsorted(games.ids, bot))), others)
    return {side: (before[side], rank) for side, rank in _ranks(games, others).items() if rank < before[side]}


def _ranks(games: Games, sides: Mapping[int, int]) -> dict[int, int]:
    best_first = games.ids[np.argsort(-games.ratings())].tolist()
    return {side: rank for rank, side in enumerate(dict.fromkeys(sides[b] for b in best_first if b in sides), 1)}


def _difference(first: Floats, second: Floats) -> tuple[float, float]:
    """Of their means, with its standard error from their pooled variance."""
    variance = (len(first) * first.var() + len(second) * second.var()) / (len(first) + len(second) - 2)
    return float(first.mean() - second.mean()), float(np.sqrt(variance * (1 / len(first) + 1 / len(second))))
