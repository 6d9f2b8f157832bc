"""Who plays whom, on which seeds, in which seats."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from croprl_league.games import load_game
from croprl_league.league.conditions import Conditions
from croprl_league.seeds import derive_seed


class Fixture(NamedTuple):
    number: int  # from 1; the same fixture has the same number in every run of a plan
    seed: int
    climate: str
    seats: tuple[int, ...]  # indices of bots


def episode_seed(conditions: Conditions, episode: int) -> int:
    """Where seats differ, a seed is kept for as many episodes as it takes to play it from each seat."""
    repeats = conditions.players if load_game(conditions.game).seats_differ else 1
    return derive_seed(conditions.seed, f"episode {episode // repeats}")


def lineups(bot_count: int, players: int) -> list[tuple[int, ...]]:
    if bot_count < players:  # the user asked for more seats than bots, so each bot takes its turn at the spare ones
        starts = range(bot_count if players % bot_count else 1)
        return [tuple((start + seat) % bot_count for seat in range(players)) for start in starts]
    return list(combinations(range(bot_count), players))


class RoundRobin:
    """Every lineup plays the same seeds in every climate, and moves one seat on with each episode."""

    def __init__(self, conditions: Conditions, bot_count: int, episodes: int) -> None:
        self._conditions, self._episodes = conditions, episodes
        self._lineups = lineups(bot_count, conditions.players)

    def __len__(self) -> int:
        return self._episodes * len(self._conditions.climates) * len(self._lineups)

    def __iter__(self) -> Iterator[Fixture]:
        number = 0
        for episode in range(self._episodes):
            seed, turn = episode_seed(self._conditions, episode), episode % self._conditions.players
            for climate in self._conditions.climates:
                for lineup in self._lineups:
                    number += 1
                    yield Fixture(number, seed, climate, lineup[turn:] + lineup[:turn])
