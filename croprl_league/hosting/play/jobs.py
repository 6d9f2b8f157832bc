"""What a league should play next: validations first, then a final round or the ladder."""

import math
import random
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from cachetools import LRUCache

from croprl_league.games import load_game
from croprl_league.hosting.competition import finals, ladder_ratings, seasons
from croprl_league.hosting.competition.seasons import Season
from croprl_league.hosting.entrants import submissions
from croprl_league.hosting.entrants.entries import ACTIVE, load_entry, playing
from croprl_league.hosting.storage.database import League
from croprl_league.league.pairing.ladder import draw_table
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.limits import BOT_BYTES
from croprl_league.runner.results import Match, Result
from croprl_league.seeds import draw_seed

VALIDATION, FINAL, LADDER = "validation", "final", "ladder"


@dataclass(frozen=True)
class Job:
    kind: str
    number: int  # of the submission or the fixture; 0 on the ladder
    bots: Sequence[int]
    matches: Sequence[Match[Bot]]
    record: Callable[[Sequence[Result]], None]


class Planner:
    def __init__(self, league: League, ladder_games: int | None, paced: bool) -> None:
        """`ladder_games` asks for that many at full speed. Else bots play until settled, and on slowly if `paced`."""
        self._league, self._games_left, self._paced = league, ladder_games, paced
        self._chance, self._last_draw = random.Random(), -math.inf
        self._bots: LRUCache[int, Bot] = LRUCache(2 * BOT_BYTES, lambda bot: sum(map(len, bot.files.values())))
        self.obstacle = ""  # why nothing can be drawn

    def validation(self, taken: Collection[Job]) -> Job | None:
        league, busy = self._league, _numbers(taken, VALIDATION)
        waiting = [pair for pair in submissions.awaiting_validation(league).items() if pair[0] not in busy]
        if not waiting:
            return None
        (number, bot), season = waiting[0], seasons.get_season(league)
        query = f"SELECT bot FROM entries WHERE team IS NULL AND state = '{ACTIVE}' ORDER BY title != 'starter'"
        bots = [bot, *[league.value(query) or bot] * (season.players - 1)]
        matches = self._matches(season, bots, draw_seed())
        return Job(VALIDATION, number, bots, matches, lambda r: submissions.record_validation(league, number, bots, *r))

    def ranked(self, taken: Collection[Job]) -> Job | None:
        season = seasons.get_season(self._league)
        if season.state == seasons.FINAL:
            return self._final_game(season, taken)
        return self._ladder_game(season, taken) if season.state == seasons.OPEN else None

    def move_season_on(self, taken: Collection[Job]) -> None:
        league, season = self._league, seasons.get_season(self._league)
        self.obstacle = ""
        if season.state == seasons.OPEN and not season.takes_submissions:
            seasons.begin_closing(league)
        elif season.state == seasons.CLOSING and not taken and not submissions.awaiting_validation(league):
            self.obstacle = _shortage(season, playing(league).values())
            if self.obstacle:
                return
            finals.draw_final_round(league, season)
        elif season.state == seasons.FINAL and not taken and not finals.next_fixtures(league, 1):
            finals.freeze(league, season)
        else:
            return
        self.move_season_on(taken)

    def _final_game(self, season: Season, taken: Collection[Job]) -> Job | None:
        league, busy = self._league, _numbers(taken, FINAL)
        fixture = next((one for one in finals.next_fixtures(league, len(busy) + 1) if one.number not in busy), None)
        if fixture is None:
            return None
        matches = self._matches(season, fixture.bots, fixture.seed)
        return Job(FINAL, fixture.number, fixture.bots, matches, lambda r: finals.record(league, season, fixture, *r))

    def _ladder_game(self, season: Season, taken: Collection[Job]) -> Job | None:
        league, settings = self._league, self._league.settings
        if self._games_left is not None and self._games_left <= 0:
            return None
        if (version := load_game(league.game).version) != season.rules_version:
            self.obstacle = f"{season.name} began under rules {season.rules_version}, and these are {version}."
            self.obstacle += " Close the season, or go back to the old version."
            return None
        ladder_ratings.refit_if_due(league, season)
        field = ladder_ratings.contenders(league, season, Counter(bot for job in taken for bot in job.bots))
        self.obstacle = _shortage(season, (contender.side for contender in field))
        if self.obstacle:
            return None
        unsettled = any(contender.games < settings.settle_games for contender in field)
        due = self._paced and (time.monotonic() - self._last_draw) * settings.games_per_hour >= 3600
        if not (unsettled or due or self._games_left):
            return None
        bots = [
            one.bot for one in draw_table(field, ladder_ratings.table_size(season), settings.settle_games, self._chance)
        ]
        matches, self._last_draw = self._matches(season, bots, draw_seed()), time.monotonic()
        if self._games_left:
            self._games_left -= len(matches)
        return Job(LADDER, 0, bots, matches, lambda results: ladder_ratings.record_table(league, season, bots, results))

    def _matches(self, season: Season, ids: Sequence[int], seed: int) -> list[Match[Bot]]:
        bots, game = [self._bot(bot) for bot in ids], self._league.game
        starts = range(0, len(bots), season.players)
        return [Match(game, season.settings, seed, tuple(bots[start : start + season.players])) for start in starts]

    def _bot(self, bot: int) -> Bot:
        if bot not in self._bots:
            self._bots[bot] = load_entry(self._league, bot)
        return self._bots[bot]


def _numbers(jobs: Collection[Job], kind: str) -> set[int]:
    return {job.number for job in jobs if job.kind == kind}


def _shortage(season: Season, sides: Iterable[int]) -> str:
    count, needed = len(set(sides)), max(2, season.players)
    return f"A game needs {needed} teams or house players with an active bot, and there are {count}." * (count < needed)
