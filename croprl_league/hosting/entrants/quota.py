"""How many more bots a team may submit today."""

import contextlib
import io
import time
import zipfile

from croprl_league.hosting.errors import OverQuota
from croprl_league.hosting.storage.database import League
from croprl_league.runner.bots.files.archives import is_plain_tar
from croprl_league.runner.limits import BOT_BYTES, MEGABYTE

_DAY = 24 * 3600
_FREE_FAILURES = 20  # a day; more of them count against the quota, or a team could fill the disk
_FREE_WASTE_MB, _LEAST_WASTE_MB = 500, 10  # a day, and for each archive; or a team could keep the server unpacking


def resets_at() -> float:
    return _midnight() + _DAY


def submissions_left(league: League, team: int) -> int:
    sent, failed = league.db.execute(
        "SELECT count(*), count(error) FROM submissions JOIN entries USING (bot) WHERE team = ? AND submitted_at >= ?",
        (team, _midnight()),
    ).fetchall()[0]
    return int(max(0, league.settings.daily_quota - sent + min(failed, _FREE_FAILURES) - _charged_waste(league, team)))


def check_left(league: League, team: int) -> None:
    if not submissions_left(league, team):
        quota, hours = league.settings.daily_quota, (resets_at() - time.time()) / 3600
        raise OverQuota(f"Today's quota of {quota} is used up. It starts again in {hours:.1f} hours, at 00:00 UTC.")


def check_may_unpack(league: League, team: int) -> None:
    """With no quota left, an archive may still prove to be a bot that is playing, so a few are looked into."""
    if _charged_waste(league, team):
        check_left(league, team)


def note_waste(league: League, team: int, content: bytes) -> None:
    """This upload gave no submission. It costs nothing unless it is an archive, and the day's allowance is spent."""
    if (size := _stated_size(content)) is not None:
        row = team, time.time(), max(_LEAST_WASTE_MB, min(size, BOT_BYTES) / MEGABYTE)
        league.db.execute("INSERT INTO wasted_uploads VALUES (?, ?, ?)", row)


def _charged_waste(league: League, team: int) -> int:
    query = """SELECT count(*) FROM (
                   SELECT sum(megabytes) OVER (ORDER BY rowid) AS so_far FROM wasted_uploads
                   WHERE team = ? AND sent_at >= ?
               ) WHERE so_far > ?"""
    return int(league.value(query, team, _midnight(), _FREE_WASTE_MB))


def _stated_size(content: bytes) -> int | None:
    """What an archive says that it unpacks to."""
    if content.startswith(b"\x1f\x8b"):
        return int.from_bytes(content[-4:], "little")  # gzip's ISIZE, in RFC 1952
    if is_plain_tar(content):
        return len(content)
    with (
        contextlib.suppress(zipfile.BadZipFile, ValueError, NotImplementedError),
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        return sum(member.file_size for member in archive.infolist())
    return None


def _midnight() -> float:
    return time.time() // _DAY * _DAY
