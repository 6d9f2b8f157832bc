"""Who plays the ladder's next game."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from croprl_league.stats.glicko import Skill

_REACH = 100.0  # rating points: enough blur that neighbours vary, and that no clique plays only itself


class Contender(NamedTuple):
    bot: int
    side: int  # its team; see entries.playing
    skill: Skill
    games: int  # with those in progress


def draw_table(field: Sequence[Contender], seats: int, settle_games: int, chance: random.Random) -> list[Contender]:
    """In seat order. It is short of `seats` only if the field has too few sides."""
    first = _most_in_need(field, settle_games, chance)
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


def _most_in_need(field: Sequence[Contender], settle_games: int, chance: random.Random) -> Contender:
    fewest = min(contender.games for contender in field)
    if fewest < settle_games:
        return chance.choice([contender for contender in field if contender.games == fewest])
    # Not the most uncertain each time: a bot that wins every game stays uncertain for good.
    return chance.choices(field, [contender.skill.deviation for contender in field])[0]
