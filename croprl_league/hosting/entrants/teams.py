"""Teams, and the tokens that they and the organiser sign in with. Only a token's hash is kept."""

import hashlib
import secrets
import unicodedata
from typing import NamedTuple

from croprl_league.errors import InputError, unknown
from croprl_league.games.interface import Json
from croprl_league.hosting.errors import NotFound
from croprl_league.hosting.storage.database import League
from croprl_league.hosting.storage.settings import checked_name
from croprl_league.text import defuse

HOUSE, ORGANISER = "House", "Organiser"


class Holder(NamedTuple):
    """Whose token it is."""

    team: int | None  # None for the organiser
    name: str

    @property
    def is_organiser(self) -> bool:
        return self.team is None

    def owns(self, team: int | None) -> bool:
        """Whether this team's source and logs are the holder's to see."""
        return self.is_organiser or self.team == team


def add_team(league: League, name: str) -> int:
    name = checked_name("team", name)
    if _folded(name) in (_folded(HOUSE), _folded(ORGANISER)):
        raise InputError(f"The name {name!r} is the league's own. Choose another.")
    with league.transaction():
        if team_named(league, name):
            raise InputError(f"There is a team called {name!r} already.")
        return int(league.value("INSERT INTO teams VALUES (NULL, ?, ?, 0) RETURNING id", name, _folded(name)))


def team_named(league: League, name: str) -> int | None:
    team: int | None = league.value("SELECT id FROM teams WHERE folded_name = ?", _folded(name))
    return team


def find_team(league: League, name: str) -> int:
    if team := team_named(league, name):
        return team
    known = [row["name"] for row in all_teams(league)]
    raise unknown("team", name, known) if known else InputError("The league has no teams yet.")


def get_team(league: League, team: int) -> Json:
    for row in league.rows("SELECT id, name, disabled FROM teams WHERE id = ?", team):
        return row | {"disabled": bool(row["disabled"])}
    raise NotFound(f"There is no team {team}.")


def all_teams(league: League) -> list[Json]:
    rows = league.rows(
        """SELECT id, name, disabled, id IN (SELECT team FROM tokens WHERE team NOT NULL) AS has_token,
                  (SELECT count(*) FROM entries WHERE team = teams.id) AS bots
           FROM teams ORDER BY folded_name"""
    )
    return [row | {"disabled": bool(row["disabled"]), "has_token": bool(row["has_token"])} for row in rows]


def set_team_disabled(league: League, team: int, disabled: bool) -> None:
    get_team(league, team)
    league.db.execute("UPDATE teams SET disabled = ? WHERE id = ?", (disabled, team))


def issue_token(league: League, team: int | None) -> str:
    """For a team, or for the organiser. It replaces their last one."""
    token = f"crl_{secrets.token_hex(16)}"
    with league.transaction():
        revoke_token(league, team)
        league.db.execute("INSERT INTO tokens VALUES (?, ?)", (_hash(token), team))
    return token


def revoke_token(league: League, team: int | None) -> None:
    if team is not None:
        get_team(league, team)
    league.db.execute("DELETE FROM tokens WHERE team IS ?", (team,))


def has_token(league: League, team: int | None) -> bool:
    return bool(league.value("SELECT 1 FROM tokens WHERE team IS ?", team))


def holder_of(league: League, token: str) -> Holder | None:
    query = "SELECT team, name FROM tokens LEFT JOIN teams ON id = team WHERE hash = ?"
    return next((Holder(row["team"], row["name"] or ORGANISER) for row in league.rows(query, _hash(token))), None)


def _hash(token: str) -> str:
    """A token has 128 random bits, so a fast hash with no salt is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", defuse(" ".join(name.split()))).casefold()
