"""The organiser's list of what to look into. A flag is a reason to read a bot's source, not a verdict."""

import threading
from collections.abc import Iterator
from itertools import groupby

import msgspec
from cachetools import LRUCache, cached

from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.hosting.competition.seasons import Season
from croprl_league.hosting.entrants import entries
from croprl_league.hosting.integrity import collusion, copies
from croprl_league.hosting.integrity.games import Games, Seat
from croprl_league.hosting.records.leaderboard import leaderboard
from croprl_league.hosting.storage.database import League

MOST_GAMES = 20_000  # the season's latest


def integrity_list(league: League, season: Season) -> Json:
    """Of the teams' bots that are on the season's leaderboard."""
    rows = leaderboard(league, season)
    bots = {row["id"]: entries.get_entry(league, row["id"]) for row in rows}
    sides = {bot: entry["team_id"] for bot, entry in bots.items() if entry["team_id"]}
    tables = _tables(league, season) if season.players > 1 else []
    flags = [*_copies(league, bots, sides), *(_collusion(Games.of(tables), bots, sides) if tables and sides else ())]
    return {"flags": flags, "bots_checked": len(sides), "games_checked": len(tables)}


def _copies(league: League, bots: dict[int, Json], sides: dict[int, int]) -> Iterator[Json]:
    bots = bots | {bot["id"]: entries.get_entry(league, bot["id"]) for bot in entries.house_players(league)}
    own = {bot: _prints(league, bots[bot]) for bot in sorted(sides)}
    house = {bot: _prints(league, entry) for bot, entry in bots.items() if bot not in sides}
    starter = next((bot for bot in house if bots[bot]["name"] == load_game(league.game).starter), None)
    for bot, other, share in copies.copies_of_house(own, house, starter):
        text = f"{_named(bots[bot])} is {share:.0%} the same as the house player {bots[other]['name']}."
        yield _flag("house_copy", [bots[bot], bots[other]], text)
    for bot, other, share in copies.copies_across(own, sides, house):
        text = f"{_named(bots[bot])} and {_named(bots[other])} share {share:.0%} of their own code."
        yield _flag("copy", [bots[bot], bots[other]], text)


def _collusion(games: Games, bots: dict[int, Json], sides: dict[int, int]) -> Iterator[Json]:
    teams = {entry["team_id"]: entry["team"] for entry in bots.values()}

    def effect(bot: int) -> str:
        lifts = sorted(collusion.lifted(games, sides, bot).items(), key=lambda lift: lift[1][1])[:3]
        moves = [f"{teams[team]} from place {before} to {after}" for team, (before, after) in lifts]
        return f"Among the other teams, its games lift {', and '.join(moves)}." if moves else "No rank depends on it."

    for throw in collusion.throwers(games, sides):
        text = (
            f"{_named(bots[throw.bot])} beats {throw.beaten_without:.0%} of its rivals, but {throw.beaten_with:.0%} "
            f"in its {throw.games:,} games with {teams[throw.friend]}. {effect(throw.bot)}"
        )
        yield _flag("throwing", [bots[throw.bot]], text)
    for shadow in collusion.shadowers(games, sides):
        text = (
            f"{_named(bots[shadow.bot])} sells what the others at its table sell, which spoils its own prices and "
            f"theirs. In {shadow.games:,} games it followed them by {shadow.following:.0%}, where honest bots are "
            f"near 0%. {effect(shadow.bot)}"
        )
        yield _flag("shadowing", [bots[shadow.bot]], text)


def _tables(league: League, season: Season) -> list[list[Seat]]:
    rows = league.db.execute(
        """SELECT game, bot, score, coalesce(json_extract(details, '$.accounts.cash'), '{}')
           FROM seats JOIN seat_details USING (game, seat)
           WHERE game IN (SELECT id FROM games WHERE series IN (?, ?) ORDER BY id DESC LIMIT ?) ORDER BY game, seat""",
        (season.ladder_series, season.final_series, MOST_GAMES),
    )
    tables = groupby(rows, key=lambda row: row[0])
    return [[Seat(bot, score, msgspec.json.decode(cash)) for _, bot, score, cash in seats] for _, seats in tables]


@cached(LRUCache(2000), key=lambda _, entry: entry["digest"], lock=threading.Lock())
def _prints(league: League, entry: Json) -> copies.Prints:
    return copies.prints_of(entries.load_entry(league, entry["id"]))


def _flag(kind: str, bots: list[Json], text: str) -> Json:
    return {"kind": kind, "bots": bots, "text": text}


def _named(bot: Json) -> str:
    return f"{bot['name']} v{bot['version']} of {bot['team']}"
