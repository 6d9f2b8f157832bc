"""The site on uvicorn, with the ladder beside it in the same process."""

import contextlib
import socket
import threading
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import uvicorn

from croprl_league.errors import InputError
from croprl_league.hosting.play.ladder import Ladder
from croprl_league.web.listening import listen
from croprl_league.web.site.app import create_app
from croprl_league.web.site.serving.asgi import AsgiApp, Connection
from croprl_league.web.site.serving.uploads import UploadQueue

_OPEN_FILES = 16_384  # each connection is one, and most systems start a program with room for about 1,000
_STOP_SECONDS = 10


class Server:
    def __init__(self, folder: Path, ladder: Ladder, host: str, port: int, public_url: str | None = None) -> None:
        """It listens from now on, and answers once it is `run`. With `public_url`, a proxy on loopback is trusted."""
        self._ladder = ladder
        public_url = public_url and _checked_url(public_url)
        self._listener = listen(host, port, "Choose another --port or --host.")
        bound, self.port = self._listener.getsockname()[:2]
        shown = socket.gethostname() if ip_address(bound).is_unspecified else f"[{host}]" if ":" in host else host
        self.address = public_url or f"http://{shown}:{self.port}"
        self.only_local = ip_address(bound).is_loopback and not public_url
        uploads = UploadQueue()
        ladder.uploading = uploads.is_busy
        app = create_app(folder, lambda: ladder.notice, uploads)
        app.config.update(PUBLIC_URL=public_url, SERVED_AT=self.address)
        config = uvicorn.Config(
            AsgiApp(app),
            http=Connection,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=bool(public_url),
            forwarded_allow_ips=["127.0.0.1", "::1"],
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    def run(self) -> None:
        """Until `stop`, Ctrl-C or SystemExit."""
        _allow_many_connections()
        playing = threading.Thread(target=self._ladder.serve, name="ladder", daemon=True)
        playing.start()
        try:
            with contextlib.suppress(KeyboardInterrupt):
                self._uvicorn.run([self._listener])
        finally:
            self._ladder.stop.set()
            playing.join(_STOP_SECONDS)
            self._listener.close()


def _checked_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
        raise InputError(f"--url is a whole site's address, such as https://league.example.org, not {url!r}.")
    return f"{parts.scheme}://{parts.netloc}"


def _allow_many_connections() -> None:
    if hasattr(psutil, "RLIMIT_NOFILE"):
        soft, hard = psutil.Process().rlimit(psutil.RLIMIT_NOFILE)
        psutil.Process().rlimit(psutil.RLIMIT_NOFILE, (max(soft, min(_OPEN_FILES, hard)), hard))
