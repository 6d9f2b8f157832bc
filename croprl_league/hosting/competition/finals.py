"""A season's final round: balanced, on fresh seeds, and ranked by the code that ranks `eval`."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import msgspec

from croprl_league.games import load_game
from croprl_league.hosting.competition.seasons import CLOSED, FINAL, Season
from croprl_league.hosting.entrants.entries import playing
from croprl_league.hosting.storage import disk
from croprl_league.hosting.storage.database import League
from croprl_league.league.pairing.balanced import balanced_lineups
from croprl_league.league.results.standings import standings
from croprl_league.runner.results import Result
from croprl_league.seeds import draw_seed


class Fixture(NamedTuple):
    number: int
    seed: int
    bots: list[int]


def draw_final_round(league: League, season: Season) -> None:
    """The whole round is stored first, so that it is the same round after a crash."""
    tables = _tables(playing(league), season.players, league.settings.final_games, load_game(league.game).seats_differ)
    rows = [(number, seed, json.dumps(bots)) for number, (seed, bots) in enumerate(tables, 1)]
    with league.transaction():
        league.db.executemany("INSERT INTO fixtures VALUES (?, ?, ?)", rows)
        league.db.execute("UPDATE seasons SET state = ? WHERE id = ?", (FINAL, season.id))


def next_fixtures(league: League, count: int) -> list[Fixture]:
    """Those of a bot that has been disabled are dropped as they come up."""
    allowed = playing(league).keys()
    while True:
        rows = league.db.execute("SELECT * FROM fixtures ORDER BY number LIMIT ?", (count,))
        fixtures = [Fixture(number, seed, json.loads(bots)) for number, seed, bots in rows]
        dropped = [(fixture.number,) for fixture in fixtures if not allowed >= set(fixture.bots)]
        if not dropped:
            return fixtures
        league.db.executemany("DELETE FROM fixtures WHERE number = ?", dropped)


def record(league: League, season: Season, fixture: Fixture, result: Result) -> None:
    with league.transaction():
        disk.keep_game(league, season.final_series, fixture.number, fixture.bots, result)
        league.db.execute("DELETE FROM fixtures WHERE number = ?", (fixture.number,))


def freeze(league: League, season: Season) -> None:
    allowed = playing(league)
    ranked = [row for row in standings(league, season.final_series) if row.bot_id in allowed]
    with league.transaction():
        league.db.execute(
            "INSERT INTO frozen_standings VALUES (?, ?)", (season.id, msgspec.json.encode(ranked).decode())
        )
        league.db.execute("UPDATE seasons SET state = ? WHERE id = ?", (CLOSED, season.id))


def _tables(sides: Mapping[int, int], players: int, games: int, seats_differ: bool) -> Iterator[tuple[int, list[int]]]:
    """Until every bot has its games. Where seats differ, a table plays its seed from each seat."""
    bots = list(sides)
    if players == 1:  # lone bots meet by playing the same seeds
        for seed in (draw_seed() for _ in range(games)):
            yield from ((seed, [bot]) for bot in bots)
        return
    played, short = Counter[int](), set(bots)
    lineups = balanced_lineups(list(sides.values()), players, draw_seed())
    while short:
        seed, table = draw_seed(), [bots[index] for index in next(lineups)]
        for turn in range(players if seats_differ else 1):
            played.update(table)
            yield seed, table[turn:] + table[:turn]
        short -= {bot for bot in table if played[bot] >= games}
