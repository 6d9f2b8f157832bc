"""The site on waitress, with the ladder beside it in the same process."""

import logging
import socket
import threading
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import waitress
from flask import g

from croprl_league.errors import InputError
from croprl_league.hosting.play.ladder import Ladder
from croprl_league.hosting.storage.database import League
from croprl_league.hosting.storage.settings import Settings
from croprl_league.runner.limits import MEGABYTE
from croprl_league.web.site.app import create_app

_THREADS, _CONNECTIONS = 8, 500
_STOP_SECONDS = 10


class Server:
    def __init__(self, folder: Path, ladder: Ladder, host: str, port: int, public_url: str | None = None) -> None:
        """It listens from now on, and answers once it is `run`. With `public_url`, a proxy on loopback is trusted."""
        self._ladder = ladder
        options = _behind_proxy(public_url, host) if public_url else {}
        listener = _listen(host, port)
        bound, port = listener.getsockname()[:2]
        shown = socket.gethostname() if ip_address(bound).is_unspecified else f"[{host}]" if ":" in host else host
        self.address = public_url.rstrip("/") if public_url else f"http://{shown}:{port}"
        self.only_local = ip_address(bound).is_loopback and not public_url
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
        app = create_app(folder, lambda: ladder.notice)
        self._waitress = waitress.create_server(
            app, sockets=[listener], threads=_THREADS, connection_limit=_CONNECTIONS, asyncore_use_poll=True, **options
        )
        with League(folder) as league:
            self._limit_bodies(league.settings)
        app.before_request(lambda: self._limit_bodies(g.settings) if "settings" in g else None)

    def _limit_bodies(self, settings: Settings) -> None:
        """Waitress reads a whole body before the application sees it, so it has to know the limit too."""
        self._waitress.adj.max_request_body_size = (settings.upload_mb + 1) * MEGABYTE

    def run(self) -> None:
        """Until Ctrl-C or SystemExit."""
        playing = threading.Thread(target=self._ladder.serve, name="ladder", daemon=True)
        playing.start()
        try:
            self._waitress.run()
        finally:
            self._ladder.stop.set()
            playing.join(_STOP_SECONDS)
            self._waitress.close()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"Can't listen on {host}, port {port}: {cause}. Choose another --port or --host.") from None


def _behind_proxy(url: str, host: str) -> dict[str, Any]:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
        raise InputError(f"--url is a whole site's address, such as https://league.example.org, not {url!r}.")
    proxy = "::1" if ":" in host else "127.0.0.1"
    return {"url_scheme": parts.scheme, "trusted_proxy": proxy, "trusted_proxy_headers": {"x-forwarded-for"}}
