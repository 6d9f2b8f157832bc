"""Teams, and the tokens that they and the organiser sign in with. Only a token's hash is kept."""

import hashlib
import re
import secrets
from typing import NamedTuple

from croprl_league.errors import InputError, unknown
from croprl_league.games.interface import Json
from croprl_league.hosting.entrants.names import folded, name_order
from croprl_league.hosting.errors import NotFound
from croprl_league.hosting.storage.database import League
from croprl_league.hosting.storage.settings import checked_name
from croprl_league.text import defuse

HOUSE, ORGANISER = "House", "Organiser"
TOKEN = re.compile(r"crl_[0-9a-f]{32}")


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
    with league.transaction():
        name = free_name(league, name)
        return int(league.value("INSERT INTO teams (name, folded_name) VALUES (?, ?) RETURNING id", name, folded(name)))


def free_name(league: League, name: str, team: int | None = None) -> str:
    """The name as it would be stored, if no team but this one has it."""
    name = checked_name("team", name)
    if folded(name) in (folded(HOUSE), folded(ORGANISER)):
        raise InputError(f"The name {name!r} is the league's own. Choose another.")
    if team_named(league, name) not in (None, team):
        raise InputError(f"There is a team called {name!r} already.")
    return name


def rename_team(league: League, team: int, name: str) -> None:
    """Its link goes on working. Replays that are stored keep the old name."""
    with league.transaction():
        old, name = _existing(league, team)["name"], free_name(league, name, team)
        league.db.execute("UPDATE teams SET name = ?, folded_name = ? WHERE id = ?", (name, folded(name), team))
        league.db.execute(
            "UPDATE bots SET name = ? || substr(name, ?) WHERE id IN (SELECT bot FROM entries WHERE team = ?)",
            (defuse(name), len(old) + 1, team),
        )


def delete_team(league: League, team: int) -> None:
    """It leaves every list and frees its name. Its row stays, for its past games, and so that no team gets its id."""
    with league.transaction():
        revoke_token(league, team)
        league.db.execute("UPDATE teams SET deleted = 1, disabled = 1, folded_name = ' ' || id WHERE id = ?", (team,))


def team_named(league: League, name: str) -> int | None:
    team: int | None = league.value("SELECT id FROM teams WHERE folded_name = ?", folded(name))
    return team


def find_team(league: League, name: str) -> int:
    if team := team_named(league, name):
        return team
    known = [row["name"] for row in all_teams(league)]
    raise unknown("team", name, known) if known else InputError("The league has no teams yet.")


def get_team(league: League, team: int) -> Json:
    for row in league.rows("SELECT id, name, disabled, deleted FROM teams WHERE id = ?", team):
        return row | {"disabled": bool(row["disabled"]), "deleted": bool(row["deleted"])}
    raise NotFound(f"There is no team {team}.")


def all_teams(league: League) -> list[Json]:
    rows = league.rows(
        """SELECT id, name, disabled, (SELECT substr(hash, 1, 8) FROM tokens WHERE team = teams.id) AS token_mark,
                  (SELECT count(*) FROM entries WHERE team = teams.id) AS bots
           FROM teams WHERE NOT deleted"""
    )
    rows.sort(key=lambda row: name_order(row["name"]))
    return [row | {"disabled": bool(row["disabled"])} for row in rows]


def set_team_disabled(league: League, team: int, disabled: bool) -> None:
    _existing(league, team)
    league.db.execute("UPDATE teams SET disabled = ? WHERE id = ?", (disabled, team))


def issue_token(league: League, team: int | None) -> str:
    """For a team, or for the organiser. It replaces their last one."""
    token = f"crl_{secrets.token_hex(16)}"
    with league.transaction():
        if team is not None:
            _existing(league, team)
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


def _existing(league: League, team: int) -> Json:
    if (found := get_team(league, team))["deleted"]:
        raise NotFound(f"The team {found['name']!r} has been deleted.")
    return found
