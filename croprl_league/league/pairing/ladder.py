"""Who plays a ladder's next game: newcomers first, then the top and the uncertain, against bots of near ratings."""

import heapq
import random
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from croprl_league.stats.glicko import Skill

_REACH = 100.0  # rating points: enough blur that neighbours vary, and that no clique plays only itself
_TOP = 3  # places; nobody is near the leaders from above, so they are seldom picked as opponents
_TOP_LEAD = 1.5  # times the games of the others, for a top bot
_TOP_CHANCE = 0.6  # that a game goes to a top bot that lacks its lead
_SOLO_HEAT = 4


class Contender(NamedTuple):
    bot: int
    side: int  # two bots of one side never share a table
    skill: Skill
    games: int  # with those in progress


def table_size(players: int) -> int:
    """With one seat there is no table, so several bots each play one seed alone."""
    return _SOLO_HEAT if players == 1 else players


def draw_table(field: Sequence[Contender], seats: int, settle_games: int, chance: random.Random) -> list[Contender]:
    """In seat order. It is short of `seats` only if the field has too few sides."""
    return table_around(most_in_need(field, settle_games, chance), field, seats, chance)


def most_in_need(field: Sequence[Contender], settle_games: int, chance: random.Random) -> Contender:
    """A bot is a newcomer until it has played `settle_games`."""
    top = heapq.nlargest(_TOP, field, key=lambda one: one.skill.rating)
    if newcomers := [one for one in field if one.games < settle_games]:
        return min(newcomers, key=lambda one: (one.games / (_TOP_LEAD if one in top else 1), chance.random()))
    enough = _TOP_LEAD * median(one.games for one in field)
    if (lagging := [one for one in top if one.games < enough]) and chance.random() < _TOP_CHANCE:
        return min(lagging, key=lambda one: one.games)
    # Not the most uncertain each time: a bot that wins every game stays uncertain for good.
    return chance.choices(field, [one.skill.deviation for one in field])[0]


def table_around(first: Contender, field: Sequence[Contender], seats: int, chance: random.Random) -> list[Contender]:
    """`first`, and opponents from the field, in seat order."""
    reach = _REACH + first.skill.deviation / 2

    def distance(other: Contender) -> float:
        # Less an exponential draw, which lets any bot be picked, with odds that fall off with the gap.
        return abs(other.skill.rating - first.skill.rating) - reach * chance.expovariate(1)

    table = {first.side: first}
    for other in sorted(field, key=distance):
        if len(table) == seats:
            break
        table.setdefault(other.side, other)
    return chance.sample(list(table.values()), len(table))
