"""How the leaders do among their own copies, which no rating shows: a bully may live off its victims.

These games are a series apart, and don't count towards ratings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

import msgspec

from croprl_league.league.pairing.ladder import Contender
from croprl_league.league.store import Store, StoredGame
from croprl_league.stats.placings import table_points

Mix = tuple[int, ...]  # the ids of a table's bots, sorted

SERIES = "copies"
LEADERS = 3
GAMES_OF_A_MIX = 6


class CopyResult(msgspec.Struct):
    bot: str
    copies: int  # of it at the table
    rival: str | None  # in the other seats
    games: int
    mean_score: float | None  # of its copies that finished
    above_rival: float | None  # how often a copy finished above a rival, from 0 to 1


def played(store: Store) -> dict[Mix, list[StoredGame]]:
    games = defaultdict(list)
    for game in store.games(SERIES):
        games[tuple(sorted(seat.bot_id for seat in game.seats))].append(game)
    return games


def most_needed(field: Sequence[Contender], seats: int, counts: Counter[Mix]) -> Mix | None:
    mixes = _mixes(sorted(field, key=lambda one: -one.skill.rating), seats)
    return min((mix for mix in mixes if counts[mix] < GAMES_OF_A_MIX), key=counts.__getitem__, default=None)


def copy_results(store: Store, leaders: Sequence[int]) -> list[CopyResult]:
    """For each of these bots: its own table first, and then those that it shared with one rival."""
    names, games = store.bot_names(), played(store)
    return [
        _result(bot, mix, games[mix], names)
        for bot in leaders
        for mix in sorted((mix for mix in games if bot in mix), key=lambda mix: (set(mix) - {bot} != set(), mix))
    ]


def _mixes(best_first: Sequence[Contender], seats: int) -> Iterator[Mix]:
    """A table of each leader alone; then it outnumbers its best rival, and is outnumbered."""
    for leader in best_first[:LEADERS] if seats > 1 else ():
        yield (leader.bot,) * seats
        rival = next((one.bot for one in best_first if one.side != leader.side), None)
        for own in (seats - 1, 1) if rival and seats > 2 else ():
            yield tuple(sorted([leader.bot] * own + [rival or 0] * (seats - own)))


def _result(bot: int, mix: Mix, games: list[StoredGame], names: dict[int, str]) -> CopyResult:
    scores, points = list[float](), list[float]()
    for game in games:
        own = [seat.bot_id == bot for seat in game.seats]
        scores += [seat.score for seat in game.seats if seat.bot_id == bot and seat.score is not None]
        points += table_points(seat.score for seat in game.seats)[own][:, [not one for one in own]].ravel().tolist()
    rival = next((names[other] for other in mix if other != bot), None)
    means = (fmean(values) if values else None for values in (scores, points))
    return CopyResult(names[bot], mix.count(bot), rival, len(games), *means)
