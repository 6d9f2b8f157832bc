"""What a league should play next: validations first, then a final round or the ladder."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache

from croprl_league.games import load_game
from croprl_league.hosting.competition import finals, ladder_ratings, seasons
from croprl_league.hosting.competition.seasons import Season
from croprl_league.hosting.entrants import validation
from croprl_league.hosting.entrants.entries import label_of, load_entry, playing
from croprl_league.hosting.play import notices
from croprl_league.hosting.play.tables import Field, Table, TableChooser
from croprl_league.hosting.storage.database import League
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.limits import BOT_BYTES, LOG_BYTES
from croprl_league.runner.results import Match, Result
from croprl_league.seeds import draw_seed

VALIDATION, FINAL, LADDER, SLOW = "validation", "final", "ladder", "slow"

_PATIENCE_SECONDS = 2.0  # a bot that has used more in a game gets a core only when no quicker one wants it
_UPLOAD_GRACE_SECONDS = 120  # after the deadline, for the server to store uploads that came in time


@dataclass(frozen=True)
class Job:
    kind: str
    number: int  # of the fixture; or the side whose validation or slow game it is
    bots: Sequence[int]
    matches: Sequence[Match[Bot]]
    record: Callable[[Sequence[Result]], None]


class Planner:
    def __init__(self, league: League, ladder_games: int | None, paced: bool) -> None:
        """`ladder_games` asks for that many at full speed. Else bots play until settled, and on slowly if `paced`."""
        self._league, self._games_left, self._tables = league, ladder_games, TableChooser(league, paced)
        self._bots: LRUCache[int, Bot] = LRUCache(2 * BOT_BYTES, lambda bot: sum(map(len, bot.files.values())))
        self.obstacle: notices.Notice | None = None  # why nothing can be drawn
        self.workers = 1
        validation.forget_starts(league)

    def validation(self, taken: Collection[Job]) -> Job | None:
        """One at a time for each team."""
        league, busy = self._league, _numbers(taken, VALIDATION)
        waiting = next((one for one in validation.queue(league) if one.team not in busy), None)
        if waiting is None:
            return None
        season = seasons.get_season(league)
        self._bots.pop(waiting.bot, None)  # its upload may have been replaced
        bots = [waiting.bot, *[validation.opponent(league) or waiting.bot] * (season.players - 1)]
        matches = self._matches(season, bots, draw_seed())
        validation.mark_started(league, waiting.submission)
        return Job(VALIDATION, waiting.team, bots, matches, lambda r: validation.record(league, waiting, bots, *r))

    def ranked(self, taken: Collection[Job], suspects: Collection[int]) -> Job | None:
        season = seasons.get_season(self._league)
        if season.state == seasons.FINAL:
            return self._final_game(season, taken)
        field = self._field(season, taken)
        table = self._tables.quick_table(field, suspects, bool(self._games_left)) if field else None
        return self._ladder_game(season, table)

    def slow(self, taken: Collection[Job]) -> Job | None:
        season, busy = seasons.get_season(self._league), _numbers(taken, SLOW)
        field = self._field(season, taken)
        table = self._tables.slow_table(field, busy, bool(self._games_left)) if field else None
        return self._ladder_game(season, table)

    def move_season_on(self, taken: Collection[Job], uploading: Callable[[], bool]) -> None:
        league, season = self._league, seasons.get_season(self._league)
        self.obstacle = None
        if season.state == seasons.OPEN and not season.takes_submissions:
            seasons.close_if_due(league)
            season = seasons.get_season(league)
        if taken or season.state not in (seasons.CLOSING, seasons.FINAL):
            return
        with league.transaction():  # so that no submission or sanction comes in between
            season = seasons.get_season(league)
            if season.state == seasons.CLOSING:
                in_grace = time.time() < (season.deadline or 0) + _UPLOAD_GRACE_SECONDS
                if not (in_grace and uploading()) and not validation.queue(league):
                    self._draw_final_games(season)
            elif season.state == seasons.FINAL and not finals.next_fixtures(league, 1):
                if finals.is_complete(league, season):
                    finals.freeze(league, season)
                elif not self._rules_changed(season):
                    self._draw_final_games(season)

    def _draw_final_games(self, season: Season) -> None:
        self.obstacle = notices.too_few_sides(season, playing(self._league).values())
        if not self.obstacle:
            finals.draw_final_round(self._league, season)

    def _rules_changed(self, season: Season) -> bool:
        self.obstacle = notices.other_rules(season, load_game(self._league.game).version)
        return bool(self.obstacle)

    def _final_game(self, season: Season, taken: Collection[Job]) -> Job | None:
        league, busy = self._league, _numbers(taken, FINAL)
        fixture = next((one for one in finals.next_fixtures(league, len(busy) + 1) if one.number not in busy), None)
        if fixture is None or self._rules_changed(season):
            return None
        matches = self._matches(season, fixture.bots, fixture.seed)
        return Job(FINAL, fixture.number, fixture.bots, matches, lambda r: finals.record(league, season, fixture, *r))

    def _field(self, season: Season, taken: Collection[Job]) -> Field | None:
        """None if the ladder can't play now."""
        done = self._games_left is not None and self._games_left <= 0
        if season.state != seasons.OPEN or done or self._rules_changed(season):
            return None
        ladder_ratings.refit_if_due(self._league, season)
        field = Field(self._league, season, Counter(bot for job in taken if job.kind != VALIDATION for bot in job.bots))
        self.obstacle = notices.too_few_sides(season, field.sides)
        if self.obstacle:
            return None
        self._tables.pass_time(field, self.workers)
        return field

    def _ladder_game(self, season: Season, table: Table | None) -> Job | None:
        if table is None:
            return None
        bots = [one.bot for one in table.seats]
        matches = self._matches(season, bots, draw_seed())
        if self._games_left:
            self._games_left -= len(matches)
        kind = LADDER if table.slow_side is None else SLOW
        return Job(
            kind, table.slow_side or 0, bots, matches, lambda results: self._tables.record(season, table, results)
        )

    def _matches(self, season: Season, ids: Sequence[int], seed: int) -> list[Match[Bot]]:
        bots, game = [self._bot(bot) for bot in ids], self._league.game
        tables = (tuple(bots[start : start + season.players]) for start in range(0, len(bots), season.players))
        return [
            Match(
                game, season.settings, seed, table, patience=_PATIENCE_SECONDS, load_once=False, notes_bytes=LOG_BYTES
            )
            for table in tables
        ]

    def _bot(self, bot: int) -> Bot:
        if bot not in self._bots:
            self._bots[bot] = load_entry(self._league, bot)
        return replace(self._bots[bot], name=label_of(self._league, bot))  # its team may have been renamed


def _numbers(jobs: Collection[Job], kind: str) -> set[int]:
    return {job.number for job in jobs if job.kind == kind}
