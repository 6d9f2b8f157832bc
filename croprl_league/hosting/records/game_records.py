"""Stored games, as each viewer may see them. A game in progress is stored nowhere, so its seed can't be asked for."""

import gzip
from pathlib import Path

import msgspec

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.hosting.competition.seasons import Season
from croprl_league.hosting.entrants.entries import LISTED
from croprl_league.hosting.entrants.teams import Holder
from croprl_league.hosting.entrants.validation import VALIDATION_SERIES
from croprl_league.hosting.errors import NotAllowed, NotFound
from croprl_league.hosting.records.profiles import owns
from croprl_league.hosting.storage.database import League
from croprl_league.league.store import StoredGame
from croprl_league.replays.replay import Replay
from croprl_league.stats.placings import places

_KINDS = {"season": "ladder", "final": "final", VALIDATION_SERIES: "validation"}
_NEWEST = 2**62
_LOST = "AND (s.score IS NULL OR EXISTS (SELECT 1 FROM seats WHERE game = s.game AND score > s.score))"


def recent_games(
    league: League,
    count: int,
    before: int | None = None,
    bot: int | None = None,
    season: Season | None = None,
    lost: bool = False,
) -> list[Json]:
    """Ranked games, newest first. `before` is a game's id. `lost` keeps those that `bot` forfeited or was beaten in."""
    if lost and bot is None:
        raise InputError("Only a bot has losses. Say which, with bot=ID.")
    first, last = _id_range(league, season) if season else (0, _NEWEST)
    game, source = (
        ("id", "games WHERE") if bot is None else ("game", "seats s JOIN games ON id = game WHERE bot = :bot AND")
    )
    series = "+series IN (:ladder, :final)" if season else f"+series != '{VALIDATION_SERIES}'"
    query = f"""SELECT {game} FROM {source} {game} BETWEEN :first AND :last AND {series} {_LOST * lost}
                ORDER BY {game} DESC LIMIT :count"""
    values: Json = {"bot": bot, "first": first, "last": min(last, (before or _NEWEST) - 1), "count": count}
    values |= {"ladder": season.ladder_series, "final": season.final_series} if season else {}
    return [_summary(league, game) for (game,) in league.db.execute(query, values).fetchall()]


def game_profile(league: League, game: int, viewer: Holder | None) -> Json:
    """With each seat's error, and whether it has a log, for that seat's owner."""
    profile = _summary(league, game)
    if profile["kind"] == "validation" and not owns(viewer, profile["seats"][0]["team_id"]):
        raise NotAllowed("A validation game is for its team and the organiser only.")
    stored = _stored(league, game)
    profile |= {"seed": stored.seed, "steps": stored.steps, "has_replay": _is_kept(league, stored.replay)}
    for seat, kept in zip(profile["seats"], stored.seats, strict=True):
        seat["failed_at_step"] = kept.details.failure and kept.details.failure.step
        if owns(viewer, seat["team_id"]):
            seat["error"] = kept.details.failure and kept.details.failure.message
            seat["has_log"] = _is_kept(league, kept.details.log)
    return profile


def replay_for(league: League, game: int, viewer: Holder | None) -> bytes:
    """Gzipped. An error's text can quote a bot's source, so others get only its status. Nor do they get its notes."""
    seats = game_profile(league, game, viewer)["seats"]
    data = _read(league, _stored(league, game).replay, "replay")
    private = {index for index, seat in enumerate(seats) if not owns(viewer, seat["team_id"])}
    noted = {seat for (seat,) in league.db.execute("SELECT seat FROM noted_seats WHERE game = ?", (game,))}
    if not any(index in noted or seats[index]["score"] is None for index in private):
        return data
    replay = Replay(data).to_json()
    for failure in replay["info"]["failures"]:
        if failure["seat"] in private:
            failure["message"] = "Its team can see why."
    if noted:
        replay["notes"] = [note for note in replay["notes"] if note["seat"] not in private]
    return gzip.compress(msgspec.json.encode(replay), compresslevel=1)


def log_for(league: League, game: int, seat: int, viewer: Holder | None) -> bytes:
    seats = game_profile(league, game, viewer)["seats"]
    if seat >= len(seats):
        raise NotFound(f"Game {game} has no seat {seat}.")
    if not owns(viewer, seats[seat]["team_id"]):
        raise NotAllowed("A log is for its team and the organiser only.")
    return _read(league, _stored(league, game).seats[seat].details.log, "log")


def _id_range(league: League, season: Season) -> tuple[int, int]:
    """Of its games, so that a search need not pass over other seasons'. The ladder's numbers rise with their ids."""
    query = """SELECT min(id), max(id) FROM (
                   SELECT id FROM games WHERE series = ?1 AND number IN (1, ?3)
                   UNION ALL SELECT id FROM games WHERE series = ?2
               )"""
    values = season.ladder_series, season.final_series, league.last_number(season.ladder_series)
    first, last = league.db.execute(query, values).fetchall()[0]
    return first or 0, last or 0


def _summary(league: League, game: int) -> Json:
    rows = league.rows("SELECT id, series, climate, finished_at FROM games WHERE id = ?", game)
    if not rows:
        raise NotFound(f"There is no game {game}.")
    seats = league.rows(
        f"""SELECT seat, b.*, score, status, illegal_actions FROM seats JOIN {LISTED} b ON b.id = bot
            WHERE game = ? ORDER BY seat""",
        game,
    )
    for seat, place in zip(seats, places(seat["score"] for seat in seats), strict=True):
        seat["place"] = place
    series = rows[0].pop("series")
    kind = series.rstrip("0123456789")
    return rows[0] | {"kind": _KINDS[kind], "season": int(series.removeprefix(kind) or 0) or None, "seats": seats}


def _stored(league: League, game: int) -> StoredGame:
    (stored,) = league.games_where("g.id = ?", game)
    return stored


def _is_kept(league: League, name: str | None) -> bool:
    return name is not None and Path(league.folder, name).is_file()


def _read(league: League, name: str | None, what: str) -> bytes:
    try:
        if name:
            return Path(league.folder, name).read_bytes()
    except FileNotFoundError:
        pass
    raise NotFound(f"No {what} is kept for this game. The oldest make way for new ones.")
