"""A season's standings and progress, as plain JSON for the site, its API and the command line."""

from collections.abc import Collection

import msgspec

from croprl_league.config.climates import as_chosen
from croprl_league.games.interface import Json
from croprl_league.hosting.competition.sanctions import disqualified
from croprl_league.hosting.competition.seasons import CLOSED, Season
from croprl_league.hosting.entrants.entries import ACTIVE, LISTED, RETIRED
from croprl_league.hosting.storage.database import League
from croprl_league.stats.glicko import Skill


class _Frozen(msgspec.Struct):
    """The part of a stored `Standing` that is shown."""

    bot_id: int
    rating: float
    rating_interval: tuple[float, float] | None
    mean_score: float | None
    games: int
    wins: int
    failures: int


def season_json(league: League, season: Season) -> Json:
    return msgspec.structs.asdict(season) | {
        "settings": as_chosen(season.settings),
        "takes_submissions": season.takes_submissions,
        "ladder_games": league.last_number(season.ladder_series),
        "final_games": league.count_games(season.final_series),
        "final_games_left": 0 if season.state == CLOSED else league.value("SELECT count(*) FROM fixtures"),
        "disqualified": disqualified(league, season),
    }


def standings_json(league: League, season: Season, retired: bool, notice: str | None) -> Json:
    return {"season": season_json(league, season), "standings": leaderboard(league, season, retired), "notice": notice}


def leaderboard(league: League, season: Season, retired: bool = False) -> list[Json]:
    """Best first: live until the season has closed, and then its final standings, as corrected."""
    return _ranked(_frozen(league, season) if season.state == CLOSED else _live(league, season, retired))


def rows_by_bot(league: League, season: Season, bots: Collection[int]) -> dict[int, Json]:
    """These bots' rows of the leaderboard. One that has retired has the row that it has among the retired."""
    rows = {row["id"]: row for row in leaderboard(league, season) if row["id"] in bots}
    if season.state != CLOSED and len(rows) < len(bots):
        return {row["id"]: row for row in leaderboard(league, season, retired=True) if row["id"] in bots} | rows
    return rows


def ladder_row(league: League, season: Season, bot: int) -> Json | None:
    """Where the ladder left a bot that played on it, whatever has become of the bot. It has no rank."""
    return next(iter(_rows(league, season, "b.id = ? AND games", bot)), None)


def _ranked(rows: list[Json]) -> list[Json]:
    for rank, row in enumerate(rows, 1):
        tied = rank > 1 and row["rating"] == rows[rank - 2]["rating"]
        row["rank"] = rows[rank - 2]["rank"] if tied else rank
    return rows


def _live(league: League, season: Season, retired: bool) -> list[Json]:
    return _rows(league, season, f"state = '{ACTIVE}' OR (? AND state = '{RETIRED}' AND games)", retired)


def _rows(league: League, season: Season, condition: str, value: int) -> list[Json]:
    rows = league.bulk(
        """b.id, name, version, team_id, team, state, coalesce(rating, ?), coalesce(deviation, ?), coalesce(games, 0),
           coalesce(wins, 0), coalesce(failures, 0), total_score / (games - failures)""",
        f"{LISTED} b LEFT JOIN ratings r ON r.season = ? AND r.bot = b.id WHERE {condition}",
        *(*Skill(), season.id, value),
    )
    settle_games, standings = league.settings.settle_games, []
    for bot, name, version, team_id, team, state, rating, deviation, games, wins, failures, mean_score in rows:
        low, high = Skill(rating, deviation).interval
        standings.append(
            {"id": bot, "name": name, "version": version, "team_id": team_id, "team": team, "state": state}
            | {"rating": round(rating, 1), "rating_interval": (round(low, 1), round(high, 1)), "mean_score": mean_score}
            | {"games": games, "wins": wins, "failures": failures, "provisional": games < settle_games}
        )
    return sorted(standings, key=lambda row: (not row["games"], -row["rating"], row["id"]))


def _frozen(league: League, season: Season) -> list[Json]:
    stored = league.value("SELECT coalesce(corrected, standings) FROM frozen_standings WHERE season = ?", season.id)
    bots = {row["id"]: row for row in league.rows(f"SELECT * FROM {LISTED}")}
    rows = [msgspec.structs.asdict(row) for row in msgspec.json.decode(stored, type=list[_Frozen])]
    return [bots[row.pop("bot_id")] | row | {"provisional": False} for row in rows]
