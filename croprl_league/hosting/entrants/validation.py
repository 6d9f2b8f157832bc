"""The queue of submissions that await their validation game, and what that game decides."""

from collections.abc import Sequence
from typing import NamedTuple

from croprl_league.games import load_game
from croprl_league.hosting.entrants import entries
from croprl_league.hosting.entrants.entries import ACTIVE, FAILED, LISTED, VALIDATING
from croprl_league.hosting.storage import disk
from croprl_league.hosting.storage.database import League
from croprl_league.runner.process.logs import remarks_in
from croprl_league.runner.results import Result, SeatResult

VALIDATION_SERIES = "validation"


class Waiting(NamedTuple):
    submission: int
    bot: int
    team: int
    started: bool


def queue(league: League) -> list[Waiting]:
    """Teams take turns: each team's oldest submission comes before any team's second."""
    query = f"""SELECT s.id, bot, team_id, started FROM {LISTED} b JOIN submissions s ON s.bot = b.id
                WHERE state = '{VALIDATING}' AND game IS NULL
                AND b.id IN (SELECT bot FROM entries WHERE state = '{VALIDATING}')
                ORDER BY row_number() OVER (PARTITION BY team_id ORDER BY s.id), s.id"""
    return [Waiting(*row) for row in league.db.execute(query)]


def queue_places(league: League) -> dict[int, int]:
    """By bot: 0 while its game is being played, 1 if it is next, and so on."""
    waiting = queue(league)
    places = {one.bot: place for place, one in enumerate((one for one in waiting if not one.started), 1)}
    return {one.bot: places.get(one.bot, 0) for one in waiting}


def mark_started(league: League, submission: int) -> None:
    league.db.execute("UPDATE submissions SET started = 1 WHERE id = ?", (submission,))


def forget_starts(league: League) -> None:
    """Games that were in progress ended with the process that played them."""
    league.db.execute("UPDATE submissions SET started = 0 WHERE started AND game IS NULL")


def opponent(league: League) -> int | None:
    query = f"SELECT bot FROM entries WHERE team IS NULL AND state = '{ACTIVE}' ORDER BY title IS NOT ?"
    bot: int | None = league.value(query, load_game(league.game).starter)
    return bot


def record(league: League, waiting: Waiting, bot_ids: Sequence[int], result: Result) -> None:
    """The submitted bot is in the first seat."""
    seat = result.seats[0]
    with league.transaction():
        game = disk.keep_game(league, VALIDATION_SERIES, waiting.submission, bot_ids, result)
        if game is None:
            return
        error = _why_it_fails(seat)
        entries.set_state(league, waiting.bot, FAILED if error else ACTIVE)
        entries.note_seconds(league, waiting.bot, seat.seconds)
        retired = next(iter(entries.retire_surplus(league, waiting.team)), None)
        league.db.execute(
            "UPDATE submissions SET game = ?, error = ?, log = ?, warning = ?, retired = ? WHERE id = ?",
            (game, error, seat.log, None if error else seat.warning or None, retired, waiting.submission),
        )


def _why_it_fails(seat: SeatResult) -> str | None:
    if seat.failure:
        error = seat.failure.message
    elif seat.moves and seat.refused_moves == seat.moves:
        error = " ".join([f"It never made a legal move in {seat.moves:,} steps.", *remarks_in(seat.log, most=1)])
    else:
        return None
    return error if seat.warning in error else f"{error} {seat.warning}"
