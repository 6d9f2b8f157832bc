"""A lab's policy: which game tells most now. Pairing and live ratings are those of a hosted ladder."""

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from statistics import median

import numpy as np

from croprl_league.league.conditions import Conditions
from croprl_league.league.lab import copies
from croprl_league.league.lab.members import playing_sides
from croprl_league.league.pairing.ladder import Contender, draw_table, table_size
from croprl_league.league.results.standings import ranking
from croprl_league.league.store import MAIN_SERIES, Store
from croprl_league.seeds import derive_seed
from croprl_league.stats import glicko
from croprl_league.stats.glicko import Skill
from croprl_league.stats.placings import table_points

SETTLE_GAMES = 60  # a bot is a newcomer until it has played this many
USUAL_GAMES = 100  # in a run that is given no number, and has no newcomer
_CAUGHT_UP = 0.95  # of the usual bot's games; until then, a later bot goes on playing first
_COPIES_EVERY = 5  # at most one game in this many goes to the leaders' copies, if the run has a number


@dataclass
class Table:
    """One game, or with one seat, a game for each bot on one seed."""

    series: str
    first_number: int
    seed: int
    climate: str
    bots: list[int]
    scores: list[tuple[int, float | None]] = field(default_factory=list)  # by bot, as its games finish


class LabLadder:
    def __init__(self, store: Store, conditions: Conditions, mix_families: bool) -> None:
        self._store, self._conditions, self._mix_families = store, conditions, mix_families or conditions.players == 1
        self._size = table_size(conditions.players)
        ranks = ranking(store)
        ids = [row.bot_id for row in ranks.standings]
        self._skills = {row.bot_id: Skill(row.rating) for row in ranks.standings}
        self._games = Counter({row.bot_id: row.games for row in ranks.standings})  # with those in progress
        self._points = {(ids[a], ids[b]): float(ranks.points[a, b]) for a, b in np.argwhere(ranks.points).tolist()}
        self._mixes = Counter({mix: len(games) for mix, games in copies.played(store).items()})
        self._next = {series: store.last_number(series) + 1 for series in (MAIN_SERIES, copies.SERIES)}
        self._fitted_at = 0
        self._refit()

    def missing_sides(self) -> int:
        """How many more bots, each of a family of its own, a game needs."""
        return max(0, self._conditions.players - len({one.side for one in self._field()}))

    def expected_games(self) -> int:
        """In a run that is given no number."""
        needs = [max(0, SETTLE_GAMES - one.games) for one in self._field()]
        return max(*needs, math.ceil(sum(needs) / self._conditions.players)) or USUAL_GAMES

    def tables(self, games: int | None) -> Iterator[Table]:
        """That many games. With None: until newcomers are placed and the leaders have met their copies."""
        drawn, least = 0, 0 if any(one.games < SETTLE_GAMES for one in self._field()) else USUAL_GAMES
        for turn in count(1):
            field = self._field()
            if drawn == games or len({one.side for one in field}) < self._conditions.players:
                return
            settled = all(one.games >= SETTLE_GAMES for one in field)
            ending = games is None and settled and drawn >= least
            spare = turn % _COPIES_EVERY == 0 and (settled or 2 * drawn >= (games or math.inf))
            if (ending or spare) and (mix := copies.most_needed(field, self._conditions.players, self._mixes)):
                self._mixes[mix] += 1
                table = self._table(copies.SERIES, list(mix))
                random.Random(table.seed).shuffle(table.bots)
            elif ending:
                return
            else:
                table = self._ranked_table(field, games and games - drawn)
            drawn += len(table.bots) // self._conditions.players
            yield table

    def record(self, table: Table) -> None:
        """Once all its games are stored."""
        if table.series != MAIN_SERIES:
            return
        bots, scores = zip(*table.scores, strict=True)
        self._skills.update(zip(bots, glicko.rate([self._skill(bot) for bot in bots], scores), strict=True))
        for (a, b), won in np.ndenumerate(table_points(scores)):
            if won:
                self._points[bots[a], bots[b]] = self._points.get((bots[a], bots[b]), 0) + won
        if glicko.refit_is_due(self._next[MAIN_SERIES], self._fitted_at):
            self._refit()

    def _ranked_table(self, field: list[Contender], games_left: int | None) -> Table:
        chance = random.Random(derive_seed(self._conditions.seed, f"table {self._next[MAIN_SERIES]}"))
        games = [one.games for one in field]
        enough = SETTLE_GAMES if min(games) < SETTLE_GAMES else int(_CAUGHT_UP * median(games))
        bots = [one.bot for one in draw_table(field, self._size, enough, chance)]
        bots = bots[: games_left and games_left * self._conditions.players]
        self._games.update(bots)
        return self._table(MAIN_SERIES, bots)

    def _table(self, series: str, bots: list[int]) -> Table:
        """A number is stored once, and each has a seed of its own, so no game is ever played twice."""
        number, climates = self._next[series], list(self._conditions.climates)
        self._next[series] += len(bots) // self._conditions.players
        seed = derive_seed(self._conditions.seed, f"{series} {number}")
        turn = number - 1 if self._conditions.players > 1 else seed
        return Table(series, number, seed, climates[turn % len(climates)], bots)

    def _field(self) -> list[Contender]:
        """Another process may add or retire bots at any time."""
        sides = playing_sides(self._store, self._mix_families)
        return [Contender(bot, side, self._skill(bot), self._games[bot]) for bot, side in sides]

    def _skill(self, bot: int) -> Skill:
        return self._skills.get(bot) or Skill()

    def _refit(self) -> None:
        self._fitted_at = self._next[MAIN_SERIES]
        if self._points:
            index = {bot: place for place, bot in enumerate(self._skills)}
            totals = np.array([(index[a], index[b], won) for (a, b), won in self._points.items()])
            self._skills = dict(zip(index, glicko.refit(list(self._skills.values()), totals, self._size), strict=True))
