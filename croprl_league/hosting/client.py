"""A league's site, from the command line."""

from typing import Any

import requests

from croprl_league.errors import InputError, RunnerError
from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.hosting.entrants.invitations import token_in
from croprl_league.hosting.entrants.submissions import check_size
from croprl_league.runner.bots.bot import Bot, is_url, load_bot
from croprl_league.runner.bots.packing import upload
from croprl_league.text import printable

_SECONDS = 120


def pack_bot(source: str, game: str, limit_mb: int) -> tuple[Bot, tuple[str, bytes]]:
    """The bot, and the file to upload with its name: what `croprl pack` would write."""
    if is_url(source):
        raise InputError("A league runs a bot's code itself, so it takes no URL. Give a .py file, folder or archive.")
    bot = load_bot(source, load_game(game))
    filename, content = upload(bot)
    check_size(len(content), limit_mb)
    return bot, (filename, content)


class Site:
    def __init__(self, url: str, token: str | None = None) -> None:
        token = token and token_in(token)
        if token and not (token.isascii() and token.isprintable()):
            raise InputError("That is not a token. One starts with crl_ and has only letters and digits after it.")
        self.url = url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}

    def get(self, path: str, **query: Any) -> Json:
        return self._call("GET", path, params=query)

    def submit(self, filename: str, content: bytes) -> Json:
        return self._call("POST", "submissions", files={"file": (filename, content)})

    def _call(self, method: str, path: str, **options: Any) -> Json:
        url = f"{self.url}/api/v1/{path}"
        try:
            reply = requests.request(
                method, url, headers=self._headers, timeout=_SECONDS, allow_redirects=False, **options
            )
        except requests.exceptions.SSLError:
            raise InputError(f"Can't make a trusted TLS connection to {self.url}. Check its certificate.") from None
        except (requests.RequestException, ValueError):
            raise InputError(
                f"Can't reach a league at {self.url}. Check the address, and that it is running."
            ) from None
        try:
            body = reply.json()
            if reply.ok:
                return dict(body)
            message = printable(str(body["error"])[:1000])
        except (ValueError, TypeError, KeyError):
            moved = f", and points to {printable(reply.headers['Location'])}" if reply.is_redirect else ""
            raise InputError(f"{self.url} is not a league's address: it answers {reply.status_code}{moved}.") from None
        raise (RunnerError if reply.status_code >= 500 else InputError)(message)
