"""One bot or one team, as plain JSON. What only its owner may see is added only for them."""

from collections import Counter

import msgspec

from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.hosting.competition.seasons import Season
from croprl_league.hosting.entrants import quota
from croprl_league.hosting.entrants.entries import LISTED, VALIDATING, get_entry
from croprl_league.hosting.entrants.teams import Holder, get_team
from croprl_league.hosting.entrants.validation import queue_places
from croprl_league.hosting.records.leaderboard import ladder_row, rows_by_bot
from croprl_league.hosting.storage.database import League
from croprl_league.league.store import SeatDetails
from croprl_league.stats.glicko import Skill

_HISTORY_POINTS = 120
_OPPONENTS = 50
_TEAM_BOTS = 100
_LATEST_GAMES = 50  # in which illegal actions and fallbacks are counted


def owns(viewer: Holder | None, team: int | None) -> bool:
    return viewer is not None and viewer.owns(team)


def bot_profile(league: League, bot: int, season: Season, viewer: Holder | None) -> Json:
    profile = get_entry(league, bot)
    query = """SELECT submitted_at, s.game, error, log, warning, retired,
                      json_extract(details, '$.failure.step') AS step
               FROM submissions s LEFT JOIN seat_details d ON d.game = s.game AND seat = 0
               WHERE bot = ? ORDER BY id DESC LIMIT 1"""
    (latest,) = league.rows(query, bot) or [{}]
    retired, on_ladder = latest.pop("retired", None), ladder_row(league, season, bot)
    history, seats = _history(league, bot, season), _latest_seats(league, bot, season, latest.get("game"))
    counts_illegal = load_game(league.game).counts_illegal_actions
    if on_ladder:  # a refit may have moved it since its last game
        history[-1:] = [{key: on_ladder[key] for key in ("games", "rating", "rating_interval")}]
    profile |= {
        "submitted_at": latest.pop("submitted_at", None),
        "season": season.id,
        "standing": rows_by_bot(league, season, [bot]).get(bot),
        "ladder_standing": on_ladder,
        "history": history,
        "opponents": _opponents(league, bot, season),
        "queue_place": queue_places(league).get(bot) if profile["state"] == VALIDATING else None,
        "retired_bot": retired and get_entry(league, retired),
        "illegal_actions": _by_reason([seat.illegal for seat in seats]) if counts_illegal else None,
    }
    if owns(viewer, profile["team_id"]):  # they are a part of its notes
        profile["fallbacks"] = _by_reason([seat.fallbacks for seat in seats])
    if owns(viewer, profile["team_id"]) and latest.get("game"):
        profile["validation"] = latest
    return profile


def team_profile(league: League, team: int, season: Season, viewer: Holder | None) -> Json:
    profile = get_team(league, team)
    profile["bots"] = league.rows(
        f"""SELECT b.*, max(submitted_at) AS submitted_at, error FROM {LISTED} b JOIN submissions s ON s.bot = b.id
            WHERE team_id = ? GROUP BY b.id ORDER BY submitted_at DESC LIMIT ?""",
        team,
        _TEAM_BOTS,
    )
    standings, places = rows_by_bot(league, season, {bot["id"] for bot in profile["bots"]}), queue_places(league)
    for bot in profile["bots"]:
        bot |= {"standing": standings.get(bot["id"]), "queue_place": places.get(bot["id"])}
        if not owns(viewer, team):
            del bot["error"]
    if owns(viewer, team):
        profile |= {"submissions_left": quota.submissions_left(league, team), "quota_resets_at": quota.resets_at()}
    return profile


def _latest_seats(league: League, bot: int, season: Season, validation: int | None) -> list[SeatDetails]:
    """In its latest games of the season, with its validation."""
    rows = league.db.execute(
        """SELECT details FROM seats JOIN games ON id = game JOIN seat_details USING (game, seat)
           WHERE bot = ? AND (+series IN (?, ?) OR game = ?) ORDER BY game DESC LIMIT ?""",
        (bot, season.ladder_series, season.final_series, validation, _LATEST_GAMES),
    )
    return [msgspec.json.decode(details, type=SeatDetails) for (details,) in rows]


def _by_reason(games: list[dict[str, int]]) -> Json:
    return {"games": len(games), "by_reason": dict(sum(map(Counter, games), Counter[str]()).most_common())}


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
