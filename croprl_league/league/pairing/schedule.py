"""Who plays whom, on which seeds, in which seats."""

from collections.abc import Iterator
from itertools import combinations, cycle, islice, repeat
from math import ceil, comb
from typing import NamedTuple

from croprl_league.games import load_game
from croprl_league.league.conditions import Conditions
from croprl_league.league.pairing.balanced import balanced_lineups
from croprl_league.seeds import derive_seed

MAX_LINEUPS = 250  # past this, a balanced choice of them plays
_MIN_BALANCED_LINEUPS = 100
_MEETINGS = 2  # of each pair, in each episode of a balanced schedule


class Fixture(NamedTuple):
    number: int  # from 1; the same fixture has the same number in every run of a plan
    seed: int
    climate: str
    seats: tuple[int, ...]  # indices of bots


def episode_seed(conditions: Conditions, episode: int) -> int:
    """Where seats differ, a seed is kept for as many episodes as it takes to play it from each seat."""
    return derive_seed(conditions.seed, f"episode {episode // _episodes_per_seed(conditions)}")


def lineups(bot_count: int, players: int) -> list[tuple[int, ...]]:
    if bot_count < players:  # the user asked for more seats than bots, so each bot takes its turn at the spare ones
        starts = range(bot_count if players % bot_count else 1)
        return [tuple((start + seat) % bot_count for seat in range(players)) for start in starts]
    return list(combinations(range(bot_count), players))


class RoundRobin:
    """Every lineup plays the same seeds in every climate, and moves one seat on with each episode.

    With too many lineups, each seed has its own balanced choice of them instead. In a gauntlet, the first
    `challengers` bots take turns in one seat of each lineup of the rest.
    """

    def __init__(self, conditions: Conditions, bot_count: int, episodes: int, challengers: int = 0) -> None:
        self._conditions, self._episodes, self._challengers = conditions, episodes, challengers
        self._field, self._seats = bot_count, players = bot_count - challengers, conditions.players - bool(challengers)
        enough = ceil(_MEETINGS * comb(bot_count, 2) / comb(players, 2)) if players > 1 else bot_count
        self.balanced = comb(bot_count, players) > max(MAX_LINEUPS, enough)
        self._size = max(enough, _MIN_BALANCED_LINEUPS) if self.balanced else len(lineups(bot_count, players))

    def __len__(self) -> int:
        return self._episodes * len(self._conditions.climates) * self._size * (self._challengers or 1)

    def __iter__(self) -> Iterator[Fixture]:
        number, choices = 0, self._lineups_by_seed()
        for episode in range(self._episodes):
            if episode % _episodes_per_seed(self._conditions) == 0:
                chosen = self._with_challengers(next(choices))
            seed, turn = episode_seed(self._conditions, episode), episode % self._conditions.players
            for climate in self._conditions.climates:
                for lineup in chosen:
                    number += 1
                    yield Fixture(number, seed, climate, lineup[turn:] + lineup[:turn])

    def _with_challengers(self, fields: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
        count = self._challengers
        return [(one, *(count + bot for bot in field)) for field in fields for one in range(count)] if count else fields

    def _lineups_by_seed(self) -> Iterator[list[tuple[int, ...]]]:
        if not self.balanced:
            return repeat(lineups(self._field, self._seats))
        endless = balanced_lineups(range(self._field), self._seats, self._conditions.seed)
        return (list(islice(endless, self._size)) for _ in range(self._episodes))


class PairedGames:
    """Each seed is played twice: by bot 0 and then by bot 1, in one seat and climate, against one draw of the rest."""

    def __init__(self, conditions: Conditions, bot_count: int, pairs: int) -> None:
        self._conditions, self._field, self._pairs = conditions, bot_count - 2, pairs

    def __len__(self) -> int:
        return 2 * self._pairs

    def __iter__(self) -> Iterator[Fixture]:
        climates, players, seed = list(self._conditions.climates), self._conditions.players, self._conditions.seed
        if self._field > players - 1 > 0:
            fields = balanced_lineups(range(self._field), players - 1, seed)
        else:
            fields = (field for field in cycle(lineups(self._field, players - 1)) for _ in climates)
        for pair, field in enumerate(islice(fields, self._pairs)):
            turn, climate = divmod(pair, len(climates))
            for contender in 0, 1:
                seats = [2 + index for index in field]
                seats.insert(turn % players, contender)
                yield Fixture(
                    2 * pair + contender + 1, derive_seed(seed, f"pair {pair}"), climates[climate], tuple(seats)
                )


def _episodes_per_seed(conditions: Conditions) -> int:
    return conditions.players if load_game(conditions.game).seats_differ else 1
