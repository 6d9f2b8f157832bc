"""Makes a league, and changes its settings."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants.entries import retire_surplus
from croprl_league.hosting.storage.database import League
from croprl_league.hosting.storage.settings import Settings, changed
from croprl_league.league.store import FILE_NAME, Store


def holds_league(folder: Path) -> bool:
    if not (folder / FILE_NAME).is_file():
        return False
    with League(folder, create=True) as league:
        return league.founded


def found_league(folder: Path, game: str, name: str | None, first_season: seasons.Proposal) -> League:
    """All in one transaction, so that a crash leaves a whole league or none."""
    game = load_game(game).name
    settings = changed(Settings(), {"name": name} if name else {})
    first_season.conditions(game)  # bad input leaves no folder behind
    _make_room(folder)
    league = League(folder, create=True)
    try:
        with league.transaction():
            if league.founded:
                raise InputError(f"{folder} holds a league already.")
            league.migrate()
            league.set_fact("game", game)
            league.set_fact("league_id", secrets.token_hex(4))
            league.set_fact("settings", settings)
            seasons.open_season(league, first_season)
    except BaseException:
        league.close()
        raise
    return league


def change_settings(league: League, changes: Mapping[str, Any]) -> None:
    with league.transaction():
        league.set_fact("settings", changed(league.settings, changes))
        retire_surplus(league)


def _make_room(folder: Path) -> None:
    if (folder / FILE_NAME).is_file():
        with Store(folder) as store:
            if store.bot_names():
                raise InputError(f"{folder} holds a league or a run already. Choose another folder.")
    elif folder.is_dir() and (taken := [name for name in ("replays", "logs") if (folder / name).exists()]):
        raise InputError(f"{folder} already holds {taken[0]}, where a league would write. Choose another folder.")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it will hold every team's source
    except OSError as error:
        raise InputError(f"Can't make a league in {folder}: {error.strerror}.") from None
