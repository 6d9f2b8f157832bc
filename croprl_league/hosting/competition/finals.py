"""A season's final round: balanced, on fresh seeds, and ranked by the code that ranks `eval`.

A bot changes what the others at its table score. So when one is taken out, none of its games count for anyone.
"""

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

Table = tuple[int, list[int]]  # a seed, and bots in seat order


class Fixture(NamedTuple):
    number: int
    seed: int
    bots: list[int]


def draw_final_round(league: League, season: Season) -> None:
    """Stores all the games that are still owed, so that it is the same round after a crash. None may be in progress."""
    sides, games, counted = playing(league), league.settings.final_games, _counted(league, season)
    if season.players == 1:
        tables = _solo_tables(list(sides), games, counted)
    else:
        tables = _tables(sides, season.players, games, counted, load_game(league.game).seats_differ)
    last = league.last_number(season.final_series)
    rows = [(number, seed, json.dumps(bots)) for number, (seed, bots) in enumerate(tables, last + 1)]
    with league.transaction():
        league.db.executemany("INSERT INTO fixtures VALUES (?, ?, ?)", rows)
        # This round alone decides, so its rules are the season's.
        row = FINAL, load_game(league.game).version, season.id
        league.db.execute("UPDATE seasons SET state = ?, rules_version = ? WHERE id = ?", row)


def is_complete(league: League, season: Season) -> bool:
    """Whether every bot that plays has had its games."""
    played = Counter(bot for _, bots in _counted(league, season) for bot in bots)
    return all(played[bot] >= league.settings.final_games for bot in playing(league))


def next_fixtures(league: League, count: int) -> list[Fixture]:
    """Those of a bot that has been disabled are dropped as they come up, and made up for at the end."""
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


def finalists(league: League, season: Season) -> set[int]:
    """Every bot that played in the round."""
    query = "SELECT DISTINCT bot FROM games JOIN seats ON game = id WHERE series = ?"
    return {bot for (bot,) in league.db.execute(query, (season.final_series,))}


def freeze(league: League, season: Season) -> None:
    ranked = standings(league, season.final_series, without=finalists(league, season) - playing(league).keys())
    with league.transaction():
        row = season.id, msgspec.json.encode(ranked).decode()
        league.db.execute("INSERT INTO frozen_standings (season, standings) VALUES (?, ?)", row)
        league.db.execute("UPDATE seasons SET state = ? WHERE id = ?", (CLOSED, season.id))


def _counted(league: League, season: Season) -> list[Table]:
    query = "SELECT seed, json_group_array(bot) FROM games JOIN seats ON game = id WHERE series = ? GROUP BY id"
    tables = [(seed, json.loads(bots)) for seed, bots in league.db.execute(query, (season.final_series,))]
    allowed = playing(league).keys()
    return [(seed, bots) for seed, bots in tables if allowed >= set(bots)]


def _solo_tables(bots: list[int], games: int, counted: list[Table]) -> Iterator[Table]:
    """Lone bots meet by playing the same seeds."""
    done, seeds = {(seed, bot) for seed, (bot,) in counted}, list(dict.fromkeys(seed for seed, _ in counted))
    for seed in seeds + [draw_seed() for _ in range(games - len(seeds))]:
        yield from ((seed, [bot]) for bot in bots if (seed, bot) not in done)


def _tables(sides: Mapping[int, int], players: int, games: int, counted: list[Table], turns: bool) -> Iterator[Table]:
    """Until every bot has its games. With `turns`, a table plays its seed from each seat."""
    bots, played = list(sides), Counter(bot for _, table in counted for bot in table)
    short = {bot for bot in bots if played[bot] < games}
    lineups = balanced_lineups(list(sides.values()), players, draw_seed())
    while short:
        seed, table = draw_seed(), [bots[index] for index in next(lineups)]
        if short.isdisjoint(table):
            continue
        for turn in range(players if turns else 1):
            played.update(table)
            yield seed, table[turn:] + table[:turn]
        short -= {bot for bot in table if played[bot] >= games}
