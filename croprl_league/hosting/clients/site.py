"""A league behind a URL, through its JSON API."""

from typing import Any

import requests

from croprl_league.errors import InputError, RunnerError
from croprl_league.games.interface import Json
from croprl_league.hosting.entrants.invitations import token_in
from croprl_league.text import printable

_SECONDS = 120


class SiteClient:
    def __init__(self, url: str, token: str | None = None) -> None:
        self.url, self._token = url.rstrip("/"), token and token_in(token)
        if self._token and not (self._token.isascii() and self._token.isprintable()):
            raise InputError("That is not a token. One starts with crl_ and has only letters and digits after it.")

    def game_and_upload_mb(self) -> tuple[str, int]:
        about = self._call("GET", "league")
        return about["game"], about["settings"]["upload_mb"]

    def submit(self, filename: str, content: bytes) -> Json:
        return self._call("POST", "submissions", files={"file": (filename, content)})

    def bot(self, bot: int, validate: bool) -> Json:
        """The server validates it either way."""
        return self._call("GET", f"bots/{bot}")

    def standings(self, season: int | None = None, retired: bool = False) -> Json:
        return self._call("GET", "standings", params={"season": season, "retired": int(retired)})

    def _with_token(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """As `auth`, because a plain header would give way to a login in the user's .netrc."""
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _call(self, method: str, path: str, **options: Any) -> Json:
        url, auth = f"{self.url}/api/v1/{path}", self._with_token if self._token else None
        try:
            reply = requests.request(method, url, auth=auth, timeout=_SECONDS, allow_redirects=False, **options)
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
