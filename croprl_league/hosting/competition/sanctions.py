"""Taking a team or a bot out: of play from now on, or of a season that has closed."""

import time
from collections.abc import Collection

import msgspec

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.hosting.competition.finals import finalists
from croprl_league.hosting.competition.seasons import CLOSED, Season, get_season
from croprl_league.hosting.entrants import entries, teams
from croprl_league.hosting.entrants.entries import LISTED
from croprl_league.hosting.storage.database import League
from croprl_league.league.results.standings import Standing, standings


def disable_team(league: League, team: int, disabled: bool) -> None:
    """Between seasons, this also disqualifies it from the one that has just closed."""
    with league.transaction():
        teams.set_team_disabled(league, team, disabled)
        _between_seasons(league, entries.bots_of(league, team))


def disable_bot(league: League, bot: int, disabled: bool) -> None:
    """Like `disable_team`."""
    with league.transaction():
        entries.set_bot_disabled(league, bot, disabled)
        _between_seasons(league, [bot])


def disqualify_team(league: League, season: Season, team: int, disqualified: bool) -> None:
    if season.state != CLOSED:
        raise InputError(f"{season.name} has not closed. To take a team out of it, disable the team.")
    with league.transaction():
        _disqualify(league, season, entries.bots_of(league, team), disqualified)


def disqualified(league: League, season: Season) -> list[Json]:
    """Bots, each with `decided_at`."""
    query = f"SELECT b.*, decided_at FROM disqualifications JOIN {LISTED} b ON id = bot WHERE season = ? ORDER BY id"
    return league.rows(query, season.id)


def _between_seasons(league: League, bots: Collection[int]) -> None:
    """A bot stays out while either it or its team is disabled."""
    if (season := get_season(league)).state == CLOSED:
        out = {bot for bot in bots if entries.get_entry(league, bot)["state"] == entries.DISABLED}
        _disqualify(league, season, out, True)
        _disqualify(league, season, set(bots) - out, False)


def _disqualify(league: League, season: Season, bots: Collection[int], out: bool) -> None:
    """The standings as they were frozen are kept, so this can be undone."""
    query = "frozen_standings, json_each(standings) WHERE season = ?"
    frozen = {bot for (bot,) in league.bulk("json_extract(value, '$.bot_id')", query, season.id)}
    for bot in frozen.intersection(bots):
        if out:
            league.db.execute("INSERT OR IGNORE INTO disqualifications VALUES (?, ?, ?)", (season.id, bot, time.time()))
        else:
            league.db.execute("DELETE FROM disqualifications WHERE season = ? AND bot = ?", (season.id, bot))
    left = frozen - {bot["id"] for bot in disqualified(league, season)}
    corrected = None if left == frozen else msgspec.json.encode(_ranked(league, season, left)).decode()
    league.db.execute("UPDATE frozen_standings SET corrected = ? WHERE season = ?", (corrected, season.id))


def _ranked(league: League, season: Season, bots: set[int]) -> list[Standing]:
    """From the games that only these bots played. In a field so small that one has none, from all games."""
    ranked = standings(league, season.final_series, without=finalists(league, season) - bots)
    if len(ranked) == len(bots):
        return ranked
    return [row for row in standings(league, season.final_series) if row.bot_id in bots]
