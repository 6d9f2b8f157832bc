"""Makes a league, and changes its settings."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants.entries import seat_newest
from croprl_league.hosting.storage.database import League
from croprl_league.hosting.storage.settings import Settings, changed
from croprl_league.league.runs.folders import sole_player
from croprl_league.league.store import FILE_NAME


def holds_league(folder: Path) -> bool:
    """Raises InputError where there is a database that is not a league's."""
    if not (folder / FILE_NAME).exists():
        return False
    with League(folder):
        return True


def found_league(folder: Path, game: str, name: str | None, first_season: seasons.Proposal) -> League:
    """Made aside and moved into place, so that a crash leaves a whole league or none."""
    game = load_game(game).name
    settings = changed(Settings(), {"name": name} if name else {})
    first_season.conditions(game)  # bad input leaves no folder behind
    _make_room(folder)
    with sole_player(folder), TemporaryDirectory(dir=folder, prefix=".new-") as draft:
        _make_room(folder)
        with League(Path(draft), create=True) as league, league.transaction():
            league.migrate()
            league.set_fact("game", game)
            league.set_fact("league_id", secrets.token_hex(4))
            league.set_fact("settings", settings)
            seasons.open_season(league, first_season)
        Path(draft, FILE_NAME).rename(folder / FILE_NAME)
    return League(folder)


def change_settings(league: League, changes: Mapping[str, Any]) -> None:
    with league.transaction():
        before = league.settings
        league.set_fact("settings", after := changed(before, changes))
        if after.active_bots != before.active_bots:
            if seasons.get_season(league).state == seasons.FINAL:
                raise InputError(
                    "How many of a team's bots play can't change during a final round. Wait until it ends."
                )
            seat_newest(league)


def _make_room(folder: Path) -> None:
    if (folder / FILE_NAME).exists():
        raise InputError(f"{folder} holds a league or a run already. Choose another folder.")
    if backup := next(folder.glob("*.sqlite"), None):
        raise InputError(f"{folder} holds {backup.name}. If that is a backup, serve the folder to restore it.")
    if taken := [name for name in ("replays", "logs") if (folder / name).exists()]:
        raise InputError(
            f"{folder} holds {taken[0]} but no {FILE_NAME}, and a new league would write over them. "
            "To restore a league, put its backup in that folder and serve it. For a new one, choose another folder."
        )
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it will hold every team's source
    except OSError as error:
        raise InputError(f"Can't make a league in {folder}: {error.strerror}.") from None
