"""Replays. A replay's page runs scripts over what bots wrote, so it gets an origin of its own, and no network."""

import gzip
from functools import lru_cache

import msgspec
from flask import Blueprint, Response, g, request

from croprl_league.hosting.records.game_records import replay_for
from croprl_league.replays.pages import replay_page
from croprl_league.web.site.context import download
from croprl_league.web.site.routes.api import PREFIX

_SANDBOX = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data: blob:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)

blueprint = Blueprint("replays", __name__)


@blueprint.get("/games/<id:game>/watch")
def watch(game: int) -> Response:
    page = _gzipped_page(replay_for(g.league, game, g.holder))
    headers = {"Content-Security-Policy": _SANDBOX}
    if request.accept_encodings["gzip"]:
        return Response(page, mimetype="text/html", headers=headers | {"Content-Encoding": "gzip"})
    return Response(gzip.decompress(page), mimetype="text/html", headers=headers)


@blueprint.get(f"{PREFIX}/games/<id:game>/replay")
def replay(game: int) -> Response:
    """The replay: a gzipped Kaggle episode, which `croprl view` opens."""
    return download(replay_for(g.league, game, g.holder), f"game-{game}.json.gz", "application/gzip")


@lru_cache(maxsize=8)  # a class often watches one game together
def _gzipped_page(replay: bytes) -> bytes:
    page = replay_page(msgspec.json.decode(gzip.decompress(replay)))
    return gzip.compress(page.encode(errors="replace"), compresslevel=1)
