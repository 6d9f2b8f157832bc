"""What a request asks for. Before any view runs, `g` has the league, its settings, and the token's holder or None."""

import io
import time
from urllib.parse import urlsplit

from flask import Response, abort, current_app, g, request, send_file

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.hosting import errors
from croprl_league.hosting.competition.seasons import Season, get_season
from croprl_league.hosting.entrants import submissions
from croprl_league.hosting.entrants.teams import Holder

SENT_AT = "croprl.sent_at"  # a key of the ASGI scope
MOST_DIGITS = 15  # of an id; SQLite's integers end at 18

_STATUSES = {
    errors.NotAllowed: 403,
    errors.NotFound: 404,
    errors.OutOfDate: 409,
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


def season_asked(number: int | None = None) -> Season:
    """By default the latest. An earlier one becomes `g.past_season`, which the page names and its links keep to."""
    latest, number = get_season(g.league), number or number_asked("season")
    if number in (None, latest.id):
        return latest
    g.past_season = season = get_season(g.league, number)
    return season


def sent_at() -> float:
    """When the last byte that has been read so far arrived."""
    return float(request.environ.get("asgi.scope", {}).get(SENT_AT) or time.time())


def site_address() -> str:
    """For links that other people will open, so not `localhost` if the site has a better name."""
    is_local = urlsplit(request.host_url).hostname in ("localhost", "127.0.0.1", "::1")
    config = current_app.config
    return str(config.get("PUBLIC_URL") or (is_local and config.get("SERVED_AT")) or request.host_url.rstrip("/"))


def signed_in() -> Holder:
    holder: Holder = g.holder or abort(401, "This needs a token. Sign in, or send it as Authorization: Bearer TOKEN.")
    return holder


def only_the_organiser() -> None:
    if not signed_in().is_organiser:
        raise errors.NotAllowed("This is for the organiser only.")


def own_team() -> int:
    team = signed_in().team
    if team is None:
        raise errors.NotAllowed("The organiser has no team. Invite one, and use its token.")
    return team


def take_upload() -> Json:
    uploads = [upload for upload in request.files.getlist("file") if upload]
    if not uploads:
        raise InputError("Choose a file: a .py, or a .tar.gz or .zip with main.py. It goes in the form field `file`.")
    arrived = sent_at()
    with g.uploads.turn(own_team()):
        filename, content = submissions.as_one_file([(upload.filename or "", upload.read()) for upload in uploads])
        return submissions.submit(g.league, own_team(), filename, content, arrived)


def download(content: bytes, name: str, mimetype: str) -> Response:
    """In one piece, so that a client which is slow to take it holds no thread."""
    response = send_file(io.BytesIO(), mimetype, as_attachment=True, download_name=name, conditional=False)
    response.direct_passthrough = False
    response.set_data(content)
    return response
