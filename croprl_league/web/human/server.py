"""Serves one person's game to the browser on this machine, and to nothing else.

Any page that the browser has open can send requests to loopback. So the address holds a secret, a request must name
loopback as its host (against DNS rebinding), and a move must be JSON from this page's own origin.
"""

import secrets
import threading
from urllib.parse import urlsplit

import msgspec
from flask import Flask, Response, abort, request
from werkzeug.serving import WSGIRequestHandler, make_server

from croprl_league.web.human.person import Move, Person
from croprl_league.web.listening import listen

_LOOPBACK = "127.0.0.1"
_MOST_BYTES = 16 * 1024  # of a move; a post is cut at 280 characters
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(person: Person, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _MOST_BYTES

    @app.before_request
    def admit() -> None:
        if urlsplit(request.host_url).hostname not in (_LOOPBACK, "localhost"):
            abort(403, "This game is served to this machine only.")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), secret.encode()):
            abort(404, "Open the whole address that `croprl play` printed.")

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get(f"/{secret}/")
    def page() -> Response:
        last, response = person.has_left, Response(person.page())
        if last:
            response.call_on_close(person.saw_the_end.set)
        return response

    @app.post(f"/{secret}/move")
    def move() -> Response:
        if not request.is_json or request.origin not in (None, request.host_url.rstrip("/")):
            abort(403, "A move is JSON, sent by the game's own page.")
        try:
            made = msgspec.json.decode(request.get_data(), type=Move)
        except ValueError as error:
            abort(400, f"This is not a move: {error}.")
        return Response(msgspec.json.encode(person.play(made)), mimetype="application/json")

    return app


class _Unlogged(WSGIRequestHandler):
    def log(self, *_: object) -> None:
        pass


class Server:
    """Answers from now on, in threads of its own, until it is closed or the process ends."""

    def __init__(self, person: Person, port: int = 0) -> None:
        secret = secrets.token_urlsafe(16)
        with listen(_LOOPBACK, port, "Choose another --port, or none.") as listener:  # the server takes a copy
            app = create_app(person, secret)
            self._server = make_server(_LOOPBACK, port, app, True, request_handler=_Unlogged, fd=listener.fileno())
            self.address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{secret}/"
        threading.Thread(target=self._server.serve_forever, name="game page", daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
