"""Runs the Flask application under uvicorn, so that a slow or silent client holds up nobody.

A large body is read only as the application asks for it, which is after it has checked the token. Anyone may send a
small one, so that is gathered here first, without a thread.
"""

import asyncio
import time
from typing import Any

from a2wsgi import WSGIMiddleware
from uvicorn.protocols.http.h11_impl import H11Protocol

from croprl_league.web.site.context import FORM_SLACK, SENT_AT

IDLE_SECONDS = 30.0
_READING_THREADS, _WRITING_THREADS = 8, 256  # they start on demand; an upload has one for as long as it lasts
_GONE = {"type": "http.disconnect"}


class AsgiApp:
    def __init__(self, app: Any) -> None:
        self._reads, self._writes = WSGIMiddleware(app, _READING_THREADS), WSGIMiddleware(app, _WRITING_THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["method"] in ("GET", "HEAD"):
            return await self._reads(scope, receive, send)
        scope[SENT_AT] = time.time()

        async def next_part() -> Any:
            """Only the wait for the client makes a request later. Time in the server's own queues doesn't."""
            start = time.monotonic()
            try:
                return await asyncio.wait_for(receive(), IDLE_SECONDS)
            except TimeoutError:
                return _GONE
            finally:
                scope[SENT_AT] += time.monotonic() - start

        if int(dict(scope["headers"]).get(b"content-length", FORM_SLACK + 1)) > FORM_SLACK:
            return await self._writes(scope, next_part, send)
        body, part = bytearray(), dict[str, Any](more_body=True)
        while part.get("more_body"):
            body += (part := await next_part()).get("body", b"")

        async def whole() -> Any:
            return {"type": "http.request", "body": body}

        return await self._writes(scope, whole, send)


class Connection(H11Protocol):
    """Uvicorn times a connection out only between requests. This also ends one that never finishes its headers,
    or goes on sending a body that has been refused."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._watch()

    def _watch(self) -> None:
        self.loop.call_later(IDLE_SECONDS, self._end_if_idle, self.cycle, self._is_between_requests())

    def _end_if_idle(self, last_request: object, was_between: bool) -> None:
        if was_between and self.cycle is last_request:
            self.transport.close()
        if not self.transport.is_closing():
            self._watch()

    def _is_between_requests(self) -> bool:
        return self.cycle is None or self.cycle.response_complete
