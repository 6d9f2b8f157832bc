"""A season's standings by team, to grade a class on."""

import math

from croprl_league.games.interface import Json
from croprl_league.hosting.competition.sanctions import disqualified
from croprl_league.hosting.competition.seasons import Season
from croprl_league.hosting.entrants.names import name_order
from croprl_league.hosting.entrants.teams import all_teams
from croprl_league.hosting.records.leaderboard import leaderboard
from croprl_league.hosting.storage.database import League

RANKED, HOUSE_PLAYER = "ranked", "house"


def team_standings(league: League, season: Season) -> list[Json]:
    """Each team with its best bot, and the house players between them with no rank. Then teams with no result."""
    board = [row for row in leaderboard(league, season) if row["games"]]
    house = [row for row in board if row["team_id"] is None]
    rows, ranked = [], dict[int, Json]()
    for bot in board:
        if bot["team_id"] is None:
            rows.append(_row(None, bot["team"], HOUSE_PLAYER, bot))
        elif bot["team_id"] not in ranked:
            rank = 1 + sum(other["bot"]["rating"] > bot["rating"] for other in ranked.values())
            beaten = [other for other in house if bot["rating"] > other["rating"]]
            ranked[bot["team_id"]] = _row(bot["team_id"], bot["team"], RANKED, bot) | {
                "rank": rank,
                "beats": [other["name"] for other in beaten],
                "beats_clearly": [other["name"] for other in beaten if _is_clear_gap(bot, other)],
            }
            rows.append(ranked[bot["team_id"]])
    thrown_out = {bot["team_id"] for bot in disqualified(league, season)}
    for team in all_teams(league):
        if team["id"] not in ranked:
            why = "disabled" if team["disabled"] else "not rated" if team["bots"] else "no bot"
            rows.append(_row(team["id"], team["name"], "disqualified" if team["id"] in thrown_out else why, None))
    return rows


def winners(board: list[Json]) -> list[str]:
    """The names of the teams at the top of a leaderboard. A house player may top it, but can't win."""
    entrants = [row for row in board if row["team_id"]]
    return sorted({row["team"] for row in entrants if row["rank"] == entrants[0]["rank"]}, key=name_order)


def _row(team_id: int | None, team: str, status: str, bot: Json | None) -> Json:
    return {
        "rank": None,
        "team_id": team_id,
        "team": team,
        "status": status,
        "bot": bot,
        "beats": [],
        "beats_clearly": [],
    }


def _is_clear_gap(above: Json, below: Json) -> bool:
    """Whether the gap is wider than its own 95% margin, taking the two ratings' errors as independent."""
    intervals = above["rating_interval"], below["rating_interval"]
    return all(intervals) and above["rating"] - below["rating"] > math.hypot(*((b - a) / 2 for a, b in intervals))
