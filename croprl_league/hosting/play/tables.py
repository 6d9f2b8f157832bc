"""Draws the ladder's tables in two lanes: one for bots that are within their team's share, and one for slow bots."""

import math
import random
import time
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from croprl_league.hosting.competition import ladder_ratings
from croprl_league.hosting.competition.seasons import Season
from croprl_league.hosting.entrants import entries
from croprl_league.hosting.play.shares import FREE_SECONDS, Shares
from croprl_league.hosting.storage.database import League
from croprl_league.league.pairing.ladder import Contender, draw_table, most_in_need, table_around, table_size
from croprl_league.runner.results import Result


class Table(NamedTuple):
    seats: list[Contender]
    charged: list[float]  # by seat: the seconds that its side was charged beforehand
    slow_side: int | None = None  # whose turn in the slow lane it is


class Field:
    """The bots that play, at one moment."""

    def __init__(self, league: League, season: Season, in_progress: Counter[int]) -> None:
        self.bots = ladder_ratings.contenders(league, season, in_progress)
        self.sides = {one.side for one in self.bots}
        self.seats, self.settings = table_size(season.players), league.settings
        self._fewest_sides, self._seconds = max(2, season.players), entries.slower_than(league, FREE_SECONDS)

    def seconds(self, one: Contender) -> float:
        return self._seconds.get(one.bot, 0)

    def newcomers(self, among: Sequence[Contender]) -> list[Contender]:
        return [one for one in among if one.games < self.settings.settle_games]

    def fills_a_table(self, among: Sequence[Contender]) -> bool:
        return len({one.side for one in among}) >= self._fewest_sides


class TableChooser:
    def __init__(self, league: League, paced: bool) -> None:
        """Bots play until they have settled, and on at the league's pace if `paced`."""
        self._league, self._paced = league, paced
        self._shares, self._chance = Shares(), random.Random()
        self._last_quick = self._last_slow = -math.inf

    def pass_time(self, field: Field, workers: int) -> None:
        self._shares.drain(workers, len(field.sides))

    def quick_table(self, field: Field, suspects: Collection[int], hurry: bool) -> Table | None:
        """`suspects` may be why games in progress are taking so long. With `hurry`, the pace doesn't matter."""
        bots = [one for one in self._within_share(field) if one.bot not in suspects]
        wanted = hurry or field.newcomers(bots) or self._is_due(field, self._last_quick, 1)
        if not (wanted and field.fills_a_table(bots)):
            return None
        self._last_quick = time.monotonic()
        return self._charged(field, draw_table(bots, field.seats, field.settings.settle_games, self._chance))

    def slow_table(self, field: Field, busy_sides: Collection[int], hurry: bool) -> Table | None:
        """Around a bot that can't join the quick lane, of the side that has had least of the machine."""
        quick = {one.bot for one in self._within_share(field)}
        slow = [one for one in field.bots if one.bot not in quick and one.side not in busy_sides]
        waiting = field.newcomers(slow) or (slow if hurry else [])
        if not waiting and self._is_due(field, self._last_slow, min(1, len(slow) * field.seats / len(field.bots))):
            waiting = [one for one in slow if self._shares.is_clear(one.side)]
        if not waiting:
            return None
        side = self._shares.next_in_slow_lane([one.side for one in waiting])
        first = most_in_need([one for one in waiting if one.side == side], field.settings.settle_games, self._chance)
        no_slower = [one for one in field.bots if one.bot in quick or field.seconds(one) <= field.seconds(first)]
        opponents = no_slower if field.fills_a_table(no_slower) else field.bots
        self._last_slow = time.monotonic()
        return self._charged(field, table_around(first, opponents, field.seats, self._chance))._replace(slow_side=side)

    def record(self, season: Season, table: Table, results: Sequence[Result]) -> None:
        used = [seat.seconds for result in results for seat in result.seats]
        with self._league.transaction():
            ladder_ratings.record_table(self._league, season, [one.bot for one in table.seats], results)
            for one, seconds in zip(table.seats, used, strict=True):
                entries.note_seconds(self._league, one.bot, seconds)
        for one, seconds, charged in zip(table.seats, used, table.charged, strict=True):
            self._shares.charge(one.side, (seconds if seconds > FREE_SECONDS else 0) - charged)
            if table.slow_side is not None:
                self._shares.charge_slow_lane(one.side, seconds)

    def _within_share(self, field: Field) -> list[Contender]:
        """None of them, if they are too few to play among themselves."""
        bots = [one for one in field.bots if self._shares.affords(one.side, field.seconds(one))]
        return bots if field.fills_a_table(bots) else []

    def _is_due(self, field: Field, last: float, share_of_pace: float) -> bool:
        return self._paced and (time.monotonic() - last) * field.settings.games_per_hour * share_of_pace >= 3600

    def _charged(self, field: Field, seats: list[Contender]) -> Table:
        for one in seats:
            self._shares.charge(one.side, field.seconds(one))
        return Table(seats, [field.seconds(one) for one in seats])
