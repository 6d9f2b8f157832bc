"""One bot or one team, as plain JSON. What only its owner may see is added only for them."""

from croprl_league.games.interface import Json
from croprl_league.hosting.competition.seasons import Season
from croprl_league.hosting.entrants.entries import LISTED, get_entry
from croprl_league.hosting.entrants.submissions import submissions_left
from croprl_league.hosting.entrants.teams import Holder, get_team
from croprl_league.hosting.records.leaderboard import leaderboard
from croprl_league.hosting.storage.database import League
from croprl_league.stats.glicko import Skill

_HISTORY_POINTS = 120
_OPPONENTS = 50
_TEAM_BOTS = 100


def owns(viewer: Holder | None, team: int | None) -> bool:
    return viewer is not None and viewer.owns(team)


def bot_profile(league: League, bot: int, season: Season, viewer: Holder | None) -> Json:
    profile = get_entry(league, bot)
    query = "SELECT submitted_at, game, error, log FROM submissions WHERE bot = ? ORDER BY id DESC LIMIT 1"
    (latest,) = league.rows(query, bot) or [{}]
    standing = next((row for row in leaderboard(league, season) if row["id"] == bot), None)
    profile |= {"submitted_at": latest.pop("submitted_at", None), "season": season.id, "standing": standing}
    profile |= {"history": _history(league, bot, season), "opponents": _opponents(league, bot, season)}
    if owns(viewer, profile["team_id"]) and latest.get("game"):
        profile["validation"] = latest
    return profile


def team_profile(league: League, team: int, season: Season, viewer: Holder | None) -> Json:
    profile = get_team(league, team)
    standings = {row["id"]: row for row in leaderboard(league, season)}
    profile["bots"] = league.rows(
        f"""SELECT b.*, max(submitted_at) AS submitted_at, error FROM {LISTED} b JOIN submissions s ON s.bot = b.id
            WHERE team_id = ? GROUP BY b.id ORDER BY submitted_at DESC LIMIT ?""",
        team,
        _TEAM_BOTS,
    )
    for bot in profile["bots"]:
        bot["standing"] = standings.get(bot["id"])
        if not owns(viewer, team):
            del bot["error"]
    if owns(viewer, team):
        profile["submissions_left"] = submissions_left(league, team)
    return profile


def _history(league: League, bot: int, season: Season) -> list[Json]:
    """At evenly spaced games, ending with the last."""
    games = league.value("SELECT games FROM ratings WHERE season = ? AND bot = ?", season.id, bot) or 0
    counts = {-(-games * point // _HISTORY_POINTS) for point in range(1, _HISTORY_POINTS + 1)}
    rows = league.db.execute(
        f"""SELECT games, rating, deviation FROM history
            WHERE season = ? AND bot = ? AND games IN ({",".join("?" * len(counts))}) ORDER BY games""",
        (season.id, bot, *counts),
    )
    return [
        {"games": count, "rating": round(skill[0], 1), "rating_interval": [round(x, 1) for x in Skill(*skill).interval]}
        for count, *skill in rows
    ]


def _opponents(league: League, bot: int, season: Season) -> list[Json]:
    return league.rows(
        f"""SELECT b.*, ahead, level, behind FROM meetings JOIN {LISTED} b ON b.id = opponent
            WHERE season = ? AND bot = ? ORDER BY ahead + level + behind DESC, b.id LIMIT ?""",
        *(season.id, bot, _OPPONENTS),
    )
