"""Who is asking, whether they ask too often, and whether a write really comes from them."""

import hmac
import time
from urllib.parse import urlsplit

from flask import abort, g, request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from croprl_league.hosting.entrants.invitations import token_in
from croprl_league.hosting.entrants.submissions import check_size, check_welcome
from croprl_league.hosting.entrants.teams import holder_of
from croprl_league.runner.limits import MEGABYTE
from croprl_league.web.site.context import FORM_SLACK, own_team, sent_at, signed_in

# Shares of the requests_per_minute setting.
_WRITES, _REPLAYS, _BAD_TOKENS = 1 / 20, 1 / 10, 1 / 20
_UPLOADS = ("account.upload", "api.submit")
_ORGANISERS_BYTES = 2 * MEGABYTE  # room for a class list with many columns


def cookie_name() -> str:
    """Browsers share cookies between ports, so each league has a name of its own."""
    return f"croprl_{g.league.fact('league_id')}"


class AccessControl:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def admit(self) -> None:
        g.holder = g.form_key = None
        bearer = request.authorization.token if request.authorization else None
        token = bearer or request.cookies.get(cookie_name())
        g.holder = holder_of(g.league, token) if token else None
        if token and g.holder:
            g.form_key = hmac.new(token.encode(), b"forms", "sha256").hexdigest()
        self._count("requests", 1)
        if bearer and not g.holder:
            self._count("wrong tokens", _BAD_TOKENS)
            abort(401, "That token is not valid. It may have been revoked; ask the organiser for a new one.")
        if request.blueprint == "replays":
            self._count("replays", _REPLAYS)
        if request.method not in ("GET", "HEAD", "OPTIONS") and request.endpoint:
            self._admit_write(by_cookie=not bearer)

    def _admit_write(self, by_cookie: bool) -> None:
        request.max_content_length = FORM_SLACK
        if by_cookie and _is_cross_site():
            abort(403, "This form was sent from another site, so it was refused.")
        if request.endpoint == "account.sign_in":
            if not holder_of(g.league, token_in(request.form.get("token", ""))):
                self._count("wrong tokens", _BAD_TOKENS)
            return
        if request.endpoint == "account.sign_out" and not g.holder:  # sent twice
            return
        holder = signed_in()
        self._count("writes", _WRITES)
        if request.endpoint in _UPLOADS:
            size = max(0, (request.content_length or 0) - FORM_SLACK)
            check_size(size, g.settings.upload_mb)
            check_welcome(g.league, own_team(), size, sent_at())
            g.cleanup.enter_context(g.uploads.place(own_team()))
            _allow_body(g.settings.upload_mb * MEGABYTE + FORM_SLACK)
        elif holder.is_organiser:
            _allow_body(_ORGANISERS_BYTES)
        if by_cookie:
            given = request.headers.get("X-Form-Key") or request.form.get("form_key", "")
            if not hmac.compare_digest(given.encode(errors="replace"), g.form_key.encode()):
                abort(403, "This page is from before you last signed in. Reload it, and try again.")

    def _count(self, kind: str, share: float) -> None:
        """By token where there is one, because a whole class may share an address."""
        limit = RateLimitItemPerMinute(int(g.settings.requests_per_minute * share))
        who = f"team {g.holder.team}" if g.holder else str(request.remote_addr)
        if not self._limiter.hit(limit, kind, who):
            wait = max(1, round(self._limiter.get_window_stats(limit, kind, who).reset_time - time.time()))
            message = f"Too many {kind}: the limit is {limit.amount:,} a minute. Try again in {wait} s."
            raise TooManyRequests(message, retry_after=wait)


def _allow_body(most_bytes: int) -> None:
    """Nobody else's body is read unless it is small, and says so beforehand."""
    request.max_content_length = most_bytes
    if request.content_length is None:
        request.environ["wsgi.input_terminated"] = True


def _is_cross_site() -> bool:
    """Browsers send Sec-Fetch-Site only over TLS and to loopback, and Origin with every post."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != urlsplit(request.host_url).netloc
