"""Taking a team's upload, and what its validation game decides."""

import threading
import time
from collections.abc import Sequence
from pathlib import PureWindowsPath

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.hosting.competition.seasons import get_season
from croprl_league.hosting.entrants import entries
from croprl_league.hosting.entrants.entries import ACTIVE, DISABLED, FAILED, LISTED, VALIDATING
from croprl_league.hosting.entrants.teams import get_team
from croprl_league.hosting.errors import DiskFull, NotAllowed, OverQuota, TooLarge
from croprl_league.hosting.storage import disk
from croprl_league.hosting.storage.database import League
from croprl_league.runner.bots.bot import bot_from_bytes
from croprl_league.runner.limits import MEGABYTE
from croprl_league.runner.results import Result
from croprl_league.text import printable

VALIDATION_SERIES = "validation"
_DAY = 24 * 3600
_FREE_FAILURES = 20  # a day; more of them count against the quota, or a team could fill the disk
_unpacking = threading.Lock()  # an archive is unpacked in memory, so one at a time


def submit(league: League, team: int, filename: str, content: bytes) -> Json:
    """Once this returns, the bot is on the disk. Sending an older version again brings it back.

    Returns its entry, with `changed` false if that very content was playing or waiting already.
    """
    filename = printable(PureWindowsPath(filename).name)[-120:]
    check_size(len(content), league.settings.upload_mb)
    _check_welcome(league, team, len(content))
    if not content:
        raise InputError(f"{filename or 'The file'} is empty.")
    with _unpacking:
        bot = bot_from_bytes(filename, content)
    with league.transaction():
        _check_welcome(league, team, len(content))
        bot_id = entries.with_digest(league, team, bot.digest)
        state = bot_id and entries.get_entry(league, bot_id)["state"]
        if state == DISABLED:
            raise NotAllowed("The organiser has disabled this bot.")
        if bot_id and state in (VALIDATING, ACTIVE):
            return entries.get_entry(league, bot_id) | {"changed": False}
        if not submissions_left(league, team):
            quota, hours = league.settings.daily_quota, (_DAY - time.time() % _DAY) / 3600
            raise OverQuota(f"Today's quota of {quota} is used up. It starts again at 00:00 UTC, in {hours:.1f} hours.")
        bot_id = bot_id or entries.add_entry(league, team, bot, filename, content, VALIDATING)
        entries.set_state(league, bot_id, VALIDATING)
        league.db.execute("INSERT INTO submissions (bot, submitted_at) VALUES (?, ?)", (bot_id, time.time()))
        return entries.get_entry(league, bot_id) | {"changed": True}


def check_size(size: int, limit_mb: int) -> None:
    if size > limit_mb * MEGABYTE:
        raise TooLarge(f"The upload is over {limit_mb} MB, this league's limit.")


def submissions_left(league: League, team: int) -> int:
    sent, failed = league.db.execute(
        "SELECT count(*), count(error) FROM submissions JOIN entries USING (bot) WHERE team = ? AND submitted_at >= ?",
        (team, time.time() // _DAY * _DAY),
    ).fetchall()[0]
    return int(max(0, league.settings.daily_quota - sent + min(failed, _FREE_FAILURES)))


def awaiting_validation(league: League) -> dict[int, int]:
    """Each waiting submission with its bot, oldest first."""
    query = f"""SELECT s.id, bot FROM {LISTED} b JOIN submissions s ON s.bot = b.id
                WHERE state = '{VALIDATING}' AND game IS NULL
                AND b.id IN (SELECT bot FROM entries WHERE state = '{VALIDATING}') ORDER BY s.id"""
    return dict(league.db.execute(query))


def record_validation(league: League, submission: int, bot_ids: Sequence[int], result: Result) -> None:
    """The submitted bot is in the first seat."""
    bot, seat = bot_ids[0], result.seats[0]
    with league.transaction():
        game = disk.keep_game(league, VALIDATION_SERIES, submission, bot_ids, result)
        if game is not None:
            outcome = game, seat.failure and seat.failure.message, seat.log, submission
            league.db.execute("UPDATE submissions SET game = ?, error = ?, log = ? WHERE id = ?", outcome)
            entries.set_state(league, bot, FAILED if seat.failure else ACTIVE)
            entries.retire_surplus(league)


def _check_welcome(league: League, team: int, size: int) -> None:
    if get_team(league, team)["disabled"]:
        raise NotAllowed("The organiser has disabled this team.")
    if not (season := get_season(league)).takes_submissions:
        raise NotAllowed(f"{season.name} is closed to submissions.")
    if disk.disk_problem(league, 2 * size):  # SQLite writes it to its log first
        raise DiskFull("The league's disk is nearly full, so nothing was submitted. Tell the organiser.")
