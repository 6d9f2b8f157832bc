"""The Flask application: its parts, its errors, and the headers on every reply."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from flask import Flask, Response, g, render_template, request
from werkzeug.exceptions import BadRequest, HTTPException, MethodNotAllowed, NotFound, RequestEntityTooLarge
from werkzeug.routing import IntegerConverter

from croprl_league.errors import InputError
from croprl_league.hosting.errors import DiskFull
from croprl_league.hosting.storage.database import League, is_disk_full
from croprl_league.web.site import formats
from croprl_league.web.site.context import MOST_DIGITS, site_address, status_of
from croprl_league.web.site.routes import account, api, management, organiser, pages, replays
from croprl_league.web.site.serving.access import AccessControl
from croprl_league.web.site.serving.uploads import UploadQueue

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_PLAIN_WORDS = {  # in place of Werkzeug's own
    BadRequest.description: "The request was cut short or garbled, so nothing was changed. Try again.",
    NotFound.description: "There is no page at this address. Check the link.",
    MethodNotAllowed.description: "This address doesn't take that kind of request. The JSON API's page lists them.",
    RequestEntityTooLarge.description: "That is too much to send at once. Send less, or a bot's files as one .zip.",
}


class _Id(IntegerConverter):
    regex = rf"[0-9]{{1,{MOST_DIGITS}}}"


def create_app(folder: Path, notice: Callable[[], str] = str, uploads: UploadQueue | None = None) -> Flask:
    """`notice` tells why play is paused, if it is."""
    app = Flask(__name__)
    app.url_map.converters["id"] = _Id
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters |= formats.FILTERS
    app.jinja_env.globals["site_address"] = site_address
    access, uploads = AccessControl(), uploads or UploadQueue()

    @app.before_request
    def admit() -> None:
        if request.endpoint not in ("static", "pages.colours"):
            g.cleanup, g.uploads, g.past_season = ExitStack(), uploads, None
            g.league = g.cleanup.enter_context(League(folder))
            g.settings, g.notice = g.league.settings, notice()
            access.admit()

    @app.teardown_request
    def release(_: BaseException | None) -> None:
        if cleanup := g.pop("cleanup", None):
            cleanup.close()

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(Exception)
    def explain(error: Exception) -> Any:
        if is_disk_full(error):
            error = DiskFull("The league's disk is full, so nothing was changed. Tell the organiser.")
        headers = []
        if isinstance(error, HTTPException):
            status, message = error.code or 500, _PLAIN_WORDS.get(error.description or "", error.description)
            headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
        elif isinstance(error, InputError):
            status, message = status_of(error), str(error)
        else:
            app.logger.exception("Can't answer %s %r", request.method, request.path)
            status, message = 500, "Something went wrong on our side. The server's log says more."
        if request.path.startswith("/api/") or "settings" not in g:
            return {"error": message}, status, headers
        return render_template("error.html", status=status, message=message), status, headers

    for part in pages, account, replays, api, organiser, management:
        app.register_blueprint(part.blueprint)
    return app
