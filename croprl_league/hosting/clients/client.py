"""Chooses the client for a league, and submits a bot through it."""

import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.hosting.clients.folder import FolderClient
from croprl_league.hosting.clients.site import SiteClient
from croprl_league.hosting.entrants.entries import VALIDATING
from croprl_league.hosting.entrants.submissions import check_size
from croprl_league.runner.bots.bot import Bot, is_url, load_bot
from croprl_league.runner.bots.packing import upload

Client = SiteClient | FolderClient

_PATIENCE_SECONDS = 600


def visitors_client(place: str) -> Client:
    return SiteClient(place) if _is_site(place) else FolderClient(Path(place))


def teams_client(place: str, token: str | None, team: str | None) -> Client:
    if _is_site(place):
        if team or not token:
            raise InputError("A site knows your team by its token. Give --token, or set CROPRL_TOKEN, and no --team.")
        return SiteClient(place, token)
    if not team:
        raise InputError("Say whose bot it is, with --team NAME.")
    return FolderClient(Path(place), team)


def packed_for(client: Client, source: str) -> tuple[Bot, tuple[str, bytes]]:
    """The bot, and the file to upload with its name: what `croprl pack` would write."""
    game, limit_mb = client.game_and_upload_mb()
    if is_url(source):
        raise InputError("A league runs a bot's code itself, so it takes no URL. Give a .py file, folder or archive.")
    bot = load_bot(source, load_game(game))
    filename, content = upload(bot)
    check_size(len(content), limit_mb)
    return bot, (filename, content)


def until_validated(client: Client, bot: int) -> Iterator[Json]:
    """The bot's profile each second, until its validation game is over or ten minutes have passed."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while True:
        yield (profile := client.bot(bot, validate=True))
        if profile["state"] != VALIDATING or time.monotonic() > give_up:
            return
        time.sleep(1)


def _is_site(place: str) -> bool:
    if os.path.isfile(place):
        raise InputError(f"{place} is a file. The league comes first, as its folder or its URL.")
    if not is_url(place) and not os.path.exists(place) and re.fullmatch(r"[\w.-]+(:\d+|\.[a-z]{2,})/?", place):
        raise InputError(f"There is no folder {place}. For a site, begin with http:// or https://.")
    return is_url(place)
