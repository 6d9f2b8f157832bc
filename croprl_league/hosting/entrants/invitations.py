"""Links to sign in with."""

from collections.abc import Sequence
from urllib.parse import quote

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.hosting.entrants import teams
from croprl_league.hosting.entrants.names import slug
from croprl_league.hosting.storage.database import League

_ADDRESS = "address"


def last_address(league: League) -> str | None:
    """Where the site was last served."""
    address: str | None = league.fact(_ADDRESS)
    return address


def open_at(league: League, address: str) -> str | None:
    """Remember where the site is served. Returns a link for the organiser, unless they have had one."""
    league.set_fact(_ADDRESS, address)
    return None if teams.has_token(league, None) else invitation(league, None, address)["link"]


def invitation(league: League, team: int | None, address: str | None) -> Json:
    """With a new token. That is in the link's fragment, which browsers don't send, so it reaches no server's log."""
    token = teams.issue_token(league, team)
    name = teams.ORGANISER if team is None else teams.get_team(league, team)["name"]
    whose = "" if team is None else f"?team={quote(slug(name))}"
    return {"id": team, "team": name, "token": token, "link": address and f"{address}/join{whose}#{token}"}


def invite(league: League, names: Sequence[str], organiser: bool = False, replace: bool = False) -> list[Json]:
    """All or none. Teams that are new are added."""
    with league.transaction():
        made: dict[int | None, Json] = {None: invitation(league, None, last_address(league))} if organiser else {}
        for name in names:
            team = teams.team_named(league, name) or teams.add_team(league, name)
            if teams.has_token(league, team) and not replace:
                raise InputError(f"{name} has a token already. To give it a new one, add --replace.")
            made[team] = invitation(league, team, last_address(league))
    return list(made.values())


def token_in(pasted: str) -> str:
    """People paste a token, a whole link, or a line of the mail that held it."""
    found = teams.TOKEN.search(pasted)
    return found[0] if found else pasted.strip()
