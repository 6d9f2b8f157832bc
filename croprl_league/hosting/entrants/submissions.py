"""Taking a team's upload."""

import io
import time
import zipfile
from collections.abc import Sequence
from pathlib import PureWindowsPath

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.hosting.competition.seasons import get_season
from croprl_league.hosting.entrants import entries, quota, teams
from croprl_league.hosting.entrants.entries import ACTIVE, DISABLED, VALIDATING
from croprl_league.hosting.errors import DiskFull, NotAllowed, TooLarge
from croprl_league.hosting.storage import disk
from croprl_league.hosting.storage.database import League
from croprl_league.runner.bots.bot import bot_from_bytes
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.runner.limits import MEGABYTE
from croprl_league.text import printable

_FRESH_SECONDS = 60


def submit(league: League, team: int, filename: str, content: bytes, sent_at: float | None = None) -> Json:
    """Once this returns, the bot is on the disk. Sending an older version again brings it back.

    `sent_at` is when its last byte came, which is what the deadline goes by. Returns its entry, with `changed` false
    if that very content was playing or waiting already.
    """
    filename, sent_at = printable(PureWindowsPath(filename).name)[-120:], sent_at or time.time()
    check_size(len(content), league.settings.upload_mb)
    check_welcome(league, team, len(content), sent_at)
    if not content:
        raise InputError(f"{filename or 'The file'} is empty.")
    query = "SELECT bot FROM entries JOIN uploads USING (bot) WHERE team = ? AND length(content) = ? AND content = ?"
    if receipt := _unchanged(league, league.value(query, team, len(content), content)):
        return receipt
    quota.check_may_unpack(league, team)
    try:
        receipt = _enter(league, team, filename, content, sent_at)
        return receipt
    finally:
        if not (receipt and receipt["changed"]):
            quota.note_waste(league, team, content)


def submit_by_name(league: League, team: str, filename: str, content: bytes) -> Json:
    """The team is added if it is new, unless its bot is refused."""
    if known := teams.team_named(league, team):
        return submit(league, known, filename, content)
    with league.transaction():
        return submit(league, teams.add_team(league, team), filename, content)


def is_fresh(league: League, bot: int) -> bool:
    """Whether it was submitted a moment ago."""
    query = "SELECT 1 FROM submissions WHERE bot = ? AND submitted_at > ?"
    return bool(league.value(query, bot, time.time() - _FRESH_SECONDS))


def as_one_file(files: Sequence[tuple[str, bytes]]) -> tuple[str, bytes]:
    """Files that were sent together are one bot."""
    if len(files) == 1:
        return files[0]
    named = {PureWindowsPath(name).name: content for name, content in files}
    if len(named) < len(files):
        raise InputError("Two of these files have the same name. To keep them in folders, send the bot as a .zip.")
    if ENTRY not in map(str.lower, named) and sum(name.lower().endswith(".py") for name in named) != 1:
        raise InputError(f"Of these {len(files)} files, none is {ENTRY}. Give that name to the one with your agent.")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in sorted(named.items()):
            archive.writestr(zipfile.ZipInfo(name), content)  # with no date, so that the same files give the same bytes
    return "main.zip", packed.getvalue()


def check_size(size: int, limit_mb: int) -> None:
    if size > limit_mb * MEGABYTE:
        raise TooLarge(f"The upload is over {limit_mb} MB, this league's limit.")


def check_welcome(league: League, team: int, size: int, sent_at: float) -> None:
    """All that can be known before an upload is read."""
    if teams.get_team(league, team)["disabled"]:
        raise NotAllowed("The organiser has disabled this team.")
    if not (season := get_season(league)).takes_one_sent_at(sent_at):
        raise NotAllowed(f"{season.name} is closed to submissions.")
    if disk.disk_problem(league, 2 * size):  # SQLite writes it to its log first
        raise DiskFull("The league's disk is nearly full, so nothing was submitted. Tell the organiser.")


def _enter(league: League, team: int, filename: str, content: bytes, sent_at: float) -> Json:
    bot = bot_from_bytes(filename, content)
    with league.transaction():
        check_welcome(league, team, len(content), sent_at)
        bot_id = entries.with_digest(league, team, bot.digest)
        if receipt := _unchanged(league, bot_id):
            return receipt
        quota.check_left(league, team)
        if bot_id:
            entries.replace_upload(league, bot_id, filename, content)
        bot_id = bot_id or entries.add_entry(league, team, bot, filename, content, VALIDATING)
        entries.set_state(league, bot_id, VALIDATING)
        league.db.execute("INSERT INTO submissions (bot, submitted_at) VALUES (?, ?)", (bot_id, sent_at))
        return entries.get_entry(league, bot_id) | {"changed": True}


def _unchanged(league: League, bot: int | None) -> Json | None:
    entry = entries.get_entry(league, bot) if bot else {}
    if entry.get("state") == DISABLED:
        raise NotAllowed("The organiser has disabled this bot.")
    return entry | {"changed": False} if entry.get("state") in (VALIDATING, ACTIVE) else None
