"""Seasons. One is open, then closing while its last validations run, then in its final round, then closed."""

import json
import time
from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from croprl_league.errors import InputError, choose
from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.hosting.entrants.entries import seat_house_players
from croprl_league.hosting.errors import NotFound
from croprl_league.hosting.storage.database import League
from croprl_league.hosting.storage.settings import checked_name
from croprl_league.league.conditions import Conditions, choose_conditions

OPEN, CLOSING, FINAL, CLOSED = "open", "closing", "final", "closed"


class Season(msgspec.Struct, frozen=True):
    id: int
    name: str
    variant: str
    players: int
    settings: Json
    rules_version: str
    deadline: float | None
    state: str

    @property
    def ladder_series(self) -> str:
        return f"season{self.id}"

    @property
    def final_series(self) -> str:
        return f"final{self.id}"

    @property
    def takes_submissions(self) -> bool:
        return self.state == OPEN and (self.deadline is None or time.time() < self.deadline)

    def takes_one_sent_at(self, moment: float) -> bool:
        """An upload that came in time is taken even if the server gets to it late."""
        return self.state in (OPEN, CLOSING) and (self.deadline is None or moment < self.deadline)


@dataclass(frozen=True)
class Proposal:
    """A season as the organiser asks for it."""

    name: str | None = None
    variant: str | None = None
    deadline: float | None = None
    configuration: Json = field(default_factory=dict)

    def conditions(self, game: str) -> Conditions:
        if "seed" in self.configuration:
            raise InputError("A league draws a secret seed for each game. Leave out the seed.")
        return choose_conditions(game, variant=self.variant, configuration=self.configuration)


def all_seasons(league: League) -> list[Season]:
    return [_season(row) for row in league.rows("SELECT * FROM seasons ORDER BY id")]


def get_season(league: League, season: int | None = None) -> Season:
    """By default the latest."""
    for row in league.rows("SELECT * FROM seasons WHERE id = coalesce(?, (SELECT max(id) FROM seasons))", season):
        return _season(row)
    raise NotFound(f"There is no season {season}.")


def open_season(league: League, proposal: Proposal) -> Season:
    """Active bots carry over, and their ratings start afresh."""
    conditions = proposal.conditions(league.game)
    variant = choose("variant", proposal.variant or "standard", load_game(league.game).variants())
    (settings,) = conditions.climates.values()
    with league.transaction():
        earlier = all_seasons(league)
        if earlier and earlier[-1].state != CLOSED:
            raise InputError(f"{earlier[-1].name} is not over. Close it, and let its final round finish.")
        name = checked_name("season", proposal.name or f"Season {len(earlier) + 1}")
        row = name, variant, conditions.players, json.dumps(settings), conditions.rules_version, proposal.deadline
        league.db.execute(f"INSERT INTO seasons VALUES (NULL, ?, ?, ?, ?, ?, ?, '{OPEN}')", row)
        seat_house_players(league)
    return get_season(league)


def set_deadline(league: League, deadline: float | None) -> None:
    """Until its final round begins, this opens a closing season again."""
    with league.transaction():
        if (season := get_season(league)).state not in (OPEN, CLOSING):
            raise InputError(f"{season.name} is past its submissions, so its deadline can't change.")
        league.db.execute("UPDATE seasons SET deadline = ?, state = ? WHERE id = ?", (deadline, OPEN, season.id))


def close_if_due(league: League) -> None:
    """In one statement, so that a deadline which has just been moved stays moved."""
    league.db.execute("UPDATE seasons SET state = ? WHERE state = ? AND deadline <= ?", (CLOSING, OPEN, time.time()))


def begin_closing(league: League) -> None:
    """No more submissions. The ladder takes it from here."""
    with league.transaction():
        if (season := get_season(league)).state == CLOSED:
            raise InputError(f"{season.name} is closed already.")
        if season.state == OPEN:
            deadline = min(season.deadline or time.time(), time.time())
            league.db.execute("UPDATE seasons SET state = ?, deadline = ? WHERE id = ?", (CLOSING, deadline, season.id))


def parse_deadline(text: str | None) -> float | None:
    """ISO 8601, in this machine's time unless it has an offset. A date alone means the end of that day."""
    text = (text or "").strip()
    if text.lower() in ("", "none"):
        return None
    try:
        moment = datetime.fromisoformat(text if len(text) > len("2030-06-01") else f"{text}T23:59:59").timestamp()
    except (ValueError, OverflowError, OSError):
        raise InputError(f"Can't read the deadline {text!r:.60}. Write it as 2030-06-01 or 2030-06-01T17:00.") from None
    if not time.time() < moment < time.time() + 100 * 365 * 24 * 3600:
        raise InputError(
            f"That deadline {'has passed' if moment <= time.time() else 'is too far off'}. Check its date."
        )
    return moment


def _season(row: Json) -> Season:
    return Season(**row | {"settings": json.loads(row["settings"])})
