"""A league's site, from the command line."""

import io
import os
import zipfile
from pathlib import Path
from typing import Any

import requests

from croprl_league.errors import InputError, RunnerError
from croprl_league.games.interface import Json
from croprl_league.hosting.entrants.submissions import check_size
from croprl_league.runner.bots.archives import read_folder
from croprl_league.runner.bots.bot import is_url
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.text import printable

_SECONDS = 120


def pack_bot(source: str, limit_mb: int) -> tuple[str, bytes]:
    """A file to upload, and its name. A folder is zipped, and a path to a main.py means its folder."""
    if is_url(source):
        raise InputError("A league runs a bot's code itself, so it takes no URL. Give a .py file, folder or archive.")
    path = Path(os.path.expanduser(source))
    if path.name.lower() == ENTRY and path.is_file():
        path = path.parent
    try:
        if not path.is_dir():
            check_size(path.stat().st_size, limit_mb)
            return path.name, path.read_bytes()
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in read_folder(path).items():
                archive.writestr(name, content)
    except OSError as error:
        raise InputError(f"Can't read the bot {printable(source)}: {error.strerror}.") from None
    check_size(packed.tell(), limit_mb)
    return f"{path.resolve().name}.zip", packed.getvalue()


class Site:
    def __init__(self, url: str, token: str | None = None) -> None:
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
