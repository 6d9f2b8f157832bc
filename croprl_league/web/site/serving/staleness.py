"""Refuses a form whose page no longer shows the truth, so that it can't undo a change that was made elsewhere."""

import msgspec
from flask import g, request

from croprl_league.errors import InputError
from croprl_league.hosting.competition.seasons import get_season
from croprl_league.hosting.entrants.teams import all_teams
from croprl_league.hosting.errors import OutOfDate
from croprl_league.hosting.storage.settings import MEANINGS

_WHAT = {"season": "The season", "deadline": "The deadline", "team": "This team's name", "link": "This team's link"}


def check_page_is_current() -> None:
    """The header X-Shown has the values that the form was filled in beside, as JSON."""
    if "X-Shown" not in request.headers:
        return
    try:
        shown = msgspec.json.decode(request.headers["X-Shown"], type=dict[str, str])
    except msgspec.DecodeError:
        raise InputError("Reload the page, and try again.") from None
    season, asked = get_season(g.league), (request.view_args or {}).get("team")
    current = msgspec.structs.asdict(g.settings) | {
        "season": f"{season.id} {season.state}",
        "deadline": season.deadline,
    }
    for team in all_teams(g.league) if asked else ():
        if team["id"] == asked:
            current |= {"team": team["name"], "link": team["token_mark"]}
    for name, value in current.items():
        if shown.get(name, str(value)) != str(value):
            what = _WHAT.get(name) or f"“{MEANINGS[name]}”"
            raise OutOfDate(
                f"{what} has changed since this page showed it, so nothing was done. Look again, and retry."
            )
