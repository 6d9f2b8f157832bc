"""Replays. A replay's page runs scripts over what bots wrote, so it gets an origin of its own, and no network."""

import gzip
from functools import lru_cache

from flask import Blueprint, Response, g, request

from croprl_league.hosting.records.game_records import replay_for
from croprl_league.replays.replay import Replay
from croprl_league.web.site.context import download
from croprl_league.web.site.routes.api import PREFIX

_SANDBOX = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data: blob:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)

blueprint = Blueprint("replays", __name__)


@blueprint.get("/games/<id:game>/watch")
def watch(game: int) -> Response:
    page = _gzipped_page(replay_for(g.league, game, g.holder), _file_name(game))
    headers = {"Content-Security-Policy": _SANDBOX}
    if request.accept_encodings["gzip"]:
        return Response(page, mimetype="text/html", headers=headers | {"Content-Encoding": "gzip"})
    return Response(gzip.decompress(page), mimetype="text/html", headers=headers)


@blueprint.get(f"{PREFIX}/games/<id:game>/replay")
def replay(game: int) -> Response:
    """The replay: a gzipped Kaggle episode, which `croprl view` opens."""
    return download(replay_for(g.league, game, g.holder), _file_name(game), "application/gzip")


def _file_name(game: int) -> str:
    return f"game-{game}.json.gz"


@lru_cache(maxsize=8)  # a class often watches one game together
def _gzipped_page(content: bytes, file_name: str) -> bytes:
    page = Replay(content).page(file_name=file_name)
    return gzip.compress(page.encode(errors="replace"), compresslevel=1)
