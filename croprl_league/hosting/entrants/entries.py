"""The bots that a league holds: their versions, their source, and which of them play."""

from dataclasses import replace

from croprl_league.games import load_game
from croprl_league.games.interface import Json
from croprl_league.hosting.entrants.teams import HOUSE, get_team
from croprl_league.hosting.errors import NotFound
from croprl_league.hosting.storage.database import League
from croprl_league.runner.bots.bot import Bot, bot_from_bytes
from croprl_league.text import defuse

VALIDATING, ACTIVE, RETIRED, FAILED, DISABLED = "validating", "active", "retired", "failed", "disabled"

# A table of every bot as the public knows it, for use after FROM or JOIN.
LISTED = f"""(
    SELECT e.bot AS id, e.title AS name, e.version, e.team AS team_id, coalesce(t.name, '{HOUSE}') AS team,
           iif(e.disabled OR t.disabled, '{DISABLED}', e.state) AS state
    FROM entries e LEFT JOIN teams t ON t.id = e.team
)"""


def get_entry(league: League, bot: int) -> Json:
    for row in league.rows(f"SELECT b.*, digest FROM {LISTED} b JOIN bots USING (id) WHERE id = ?", bot):
        return row
    raise NotFound(f"There is no bot {bot}.")


def playing(league: League) -> dict[int, int]:
    """Each bot that plays, with its side. Two of one side never meet, and each house player is a side of its own."""
    return dict(league.bulk("id, coalesce(team_id, -id)", f"{LISTED} WHERE state = '{ACTIVE}'"))


def add_entry(league: League, team: int | None, bot: Bot, filename: str, content: bytes, state: str) -> int:
    """A team's bots are numbered together, whatever their names."""
    if team is None:
        version = 1 + league.value("SELECT count(*) FROM entries WHERE team IS NULL AND title = ?", bot.name)
        label = bot.name if version == 1 else f"{bot.name} v{version}"
    else:
        version = 1 + league.value("SELECT count(*) FROM entries WHERE team = ?", team)
        label = f"{defuse(get_team(league, team)['name'])}/{bot.name} v{version}"
    bot_id = league.add_bot(label, bot.digest)
    league.db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, 0, 0)", (bot_id, team, bot.name, version, state))
    league.db.execute("INSERT INTO uploads VALUES (?, ?, ?)", (bot_id, filename, content))
    return bot_id


def replace_upload(league: League, bot: int, filename: str, content: bytes) -> None:
    """With one of the same digest. That leaves out run bits, and a missing one may be why the bot failed."""
    league.db.execute("UPDATE uploads SET filename = ?, content = ? WHERE bot = ?", (filename, content, bot))


def with_digest(league: League, team: int | None, digest: str) -> int | None:
    query = "SELECT bot FROM entries JOIN bots ON id = bot WHERE team IS ? AND digest = ?"
    bot: int | None = league.value(query, team, digest)
    return bot


def set_state(league: League, bot: int, state: str) -> None:
    league.db.execute("UPDATE entries SET state = ? WHERE bot = ?", (state, bot))


def retire_surplus(league: League, team: int) -> list[int]:
    """Of the team's active bots, those that were submitted last play on. Returns the others."""
    rows = league.db.execute(
        f"""UPDATE entries SET state = '{RETIRED}' WHERE bot IN (
                SELECT bot FROM entries JOIN submissions USING (bot) WHERE team = ? AND state = '{ACTIVE}'
                GROUP BY bot ORDER BY disabled, max(id) DESC LIMIT -1 OFFSET ?
            ) RETURNING bot""",
        (team, league.settings.active_bots),
    )
    return [bot for (bot,) in rows]


def seat_newest(league: League) -> None:
    """Each team's newest valid bots play, whether or not they had retired."""
    league.db.execute(f"UPDATE entries SET state = '{ACTIVE}' WHERE state = '{RETIRED}' AND team NOT NULL")
    for (team,) in league.bulk("id", "teams"):
        retire_surplus(league, team)


def house_players(league: League) -> list[Json]:
    return league.rows(f"SELECT * FROM {LISTED} WHERE team_id IS NULL AND state = '{ACTIVE}'")


def disabled_bots(league: League) -> list[Json]:
    """Those that were disabled one by one, not with their team."""
    return league.rows(f"SELECT * FROM {LISTED} WHERE id IN (SELECT bot FROM entries WHERE disabled) ORDER BY id")


def bots_of(league: League, team: int) -> list[int]:
    get_team(league, team)
    return [bot for (bot,) in league.bulk("bot", "entries WHERE team = ?", team)]


def note_seconds(league: League, bot: int, seconds: float) -> None:
    """Keeps an estimate of what a game costs this bot, which rises at once and falls slowly."""
    league.db.execute("UPDATE entries SET seconds = max(?1, 0.8 * seconds + 0.2 * ?1) WHERE bot = ?2", (seconds, bot))


def slower_than(league: League, seconds: float) -> dict[int, float]:
    """Active bots, with the seconds that they are expected to take in a game."""
    return dict(league.bulk("bot, seconds", f"entries WHERE state = '{ACTIVE}' AND seconds > ?", seconds))


def set_bot_disabled(league: League, bot: int, disabled: bool) -> None:
    get_entry(league, bot)
    league.db.execute("UPDATE entries SET disabled = ? WHERE bot = ?", (disabled, bot))


def upload_of(league: League, bot: int) -> tuple[str, bytes]:
    """The file as it was sent, and its name."""
    filename, content = league.db.execute("SELECT filename, content FROM uploads WHERE bot = ?", (bot,)).fetchall()[0]
    return filename, content


def label_of(league: League, bot: int) -> str:
    """What replays and exports call it."""
    return str(league.value("SELECT name FROM bots WHERE id = ?", bot))


def load_entry(league: League, bot: int) -> Bot:
    return bot_from_bytes(*upload_of(league, bot))


def seat_house_players(league: League) -> None:
    """The bundled bots as they are today. One that an upgrade has changed becomes a new version."""
    league.db.execute(f"UPDATE entries SET state = '{RETIRED}' WHERE team IS NULL")
    for name, source in load_game(league.game).bundled_bots().items():
        filename = f"{name}_bot.py"  # once downloaded, a random.py would hide Python's own
        bot = replace(bot_from_bytes(filename, source), name=name)
        if known := with_digest(league, None, bot.digest):
            set_state(league, known, ACTIVE)
        else:
            add_entry(league, None, bot, filename, source, ACTIVE)
