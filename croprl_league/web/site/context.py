"""What a request asks for. Before any view runs, `g` has the league, its settings, and the token's holder or None."""

from flask import abort, g, request

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.hosting import errors
from croprl_league.hosting.competition.seasons import Season, get_season
from croprl_league.hosting.entrants import submissions
from croprl_league.hosting.entrants.teams import Holder

MOST_DIGITS = 15  # of an id; SQLite's integers end at 18

_STATUSES = {
    errors.NotAllowed: 403,
    errors.NotFound: 404,
    errors.TooLarge: 413,
    errors.OverQuota: 429,
    errors.DiskFull: 507,
}
FORM_SLACK = 64 * 1024  # bytes of a request that are not its file


def status_of(error: InputError) -> int:
    return _STATUSES.get(type(error), 400)


def number_asked(name: str) -> int | None:
    text = request.args.get(name, "")
    if text and not (text.isascii() and text.isdecimal() and len(text) <= MOST_DIGITS):
        raise InputError(f"{name} must be a whole number.")
    return int(text) if text else None


def season_asked() -> Season:
    return get_season(g.league, number_asked("season"))


def signed_in() -> Holder:
    holder: Holder = g.holder or abort(401, "This needs a token. Sign in, or send it as Authorization: Bearer TOKEN.")
    return holder


def take_upload() -> Json:
    team = signed_in().team
    if team is None:
        raise errors.NotAllowed("The organiser has no team. Invite one, and use its token.")
    upload = request.files.get("file")
    if not upload:
        raise InputError("Choose a file: a .py, or a .tar.gz or .zip with main.py. It goes in the form field `file`.")
    return submissions.submit(g.league, team, upload.filename or "", upload.read())
