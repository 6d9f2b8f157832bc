"""How the templates write numbers and times."""

from collections.abc import Callable
from datetime import UTC, datetime

from markupsafe import Markup

from croprl_league.league.results.fallbacks import in_words
from croprl_league.league.results.formatting import amount, counted


def _ordinal(number: int) -> str:
    ending = "th" if 10 <= number % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _moment(seconds: float, style: str = "relative") -> Markup:
    """In UTC. The page's script turns it into the reader's own time."""
    moment = datetime.fromtimestamp(round(seconds), UTC)
    return Markup('<time datetime="{}" data-style="{}">{:%Y-%m-%d %H:%M} UTC</time>').format(
        moment.isoformat(), style, moment
    )


FILTERS: dict[str, Callable[..., str]] = {
    "figure": amount,
    "points": "{:.0f}".format,
    "ordinal": _ordinal,
    "moment": _moment,
    "counted": counted,
    "fallbacks": in_words,
}
