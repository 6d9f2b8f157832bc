"""The league that `init`, `serve` and `run` work on: made from their options, restored, or there already."""

from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

from croprl_league.errors import InputError
from croprl_league.games import DEFAULT_GAME
from croprl_league.hosting.competition.seasons import Proposal, parse_deadline
from croprl_league.hosting.storage.creation import found_league, holds_league
from croprl_league.hosting.storage.database import League
from croprl_league.hosting.storage.restoring import find_backup, folder_for, restore
from croprl_league.league.options import config_from
from croprl_league.progress import note


class SeasonOptions(TypedDict, total=False):
    variant: str
    deadline: str
    config: str


class LeagueOptions(SeasonOptions, total=False):
    game: str
    name: str


def proposal_from(options: SeasonOptions, name: str | None = None) -> Proposal:
    configuration = config_from({"config": options.get("config", {})})
    return Proposal(name, options.get("variant"), parse_deadline(options.get("deadline")), configuration)


def make_league(folder: Path, options: LeagueOptions, say: Callable[[str], None]) -> None:
    with found_league(folder, options.get("game") or DEFAULT_GAME, options.get("name"), proposal_from(options)) as made:
        say(f"Made a {made.game} league in {folder}.")


def league_folder(place: Path, options: LeagueOptions, say: Callable[[str], None]) -> Path:
    """`place` is a folder or a backup. The command that made a league can start it again, but not make it another."""
    folder = folder_for(place)
    if backup := find_backup(place):
        restore(backup, folder)
        say(f"Restored the league of {backup} into {folder}.")
    if not holds_league(folder):
        make_league(folder, options, say)
        return folder
    with League(folder) as league:
        league.require_writable()
        if (game := options.get("game")) and game.casefold() != league.game:
            raise InputError(f"{folder} is a league of {league.game}. Choose another folder for {game}.")
    if given := [f"--{name}" for name in ("name", "variant", "deadline", "config") if options.get(name)]:
        note([f"The league exists, so {', '.join(given)} changed nothing. See `croprl league season` and `settings`."])
    return folder
