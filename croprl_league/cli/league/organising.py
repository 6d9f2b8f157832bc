"""The organiser's commands for seasons, settings and backups. They work whether or not a server is running."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.league import shared as league_shared
from croprl_league.cli.league.shared import folder_argument, open_league
from croprl_league.cli.printing.output import print_table
from croprl_league.errors import InputError


@click.command("season")
@folder_argument
@click.option("--new", is_flag=True, help="Open the next season, once the last has closed.")
@click.option("--name", help="The new season's name.")
@league_shared.season_options
def season(folder: Path, new: bool, name: str | None, **options: Any) -> None:
    """List the seasons, open a new one, or move the deadline (`none` lifts it)."""
    from croprl_league.hosting.competition import seasons
    from croprl_league.hosting.storage.opening import proposal_from

    with open_league(folder, writing=new or bool(options["deadline"])) as league:
        if new:
            seasons.open_season(league, proposal_from(shared.given(options), name))
        elif name or options["variant"] or options["config"]:
            raise InputError("Only a season's deadline can change. To open another season, add --new.")
        elif options["deadline"]:
            seasons.set_deadline(league, seasons.parse_deadline(options["deadline"]))
        rows = [(s.id, s.name, s.variant, s.state, _local_time(s.deadline)) for s in seasons.all_seasons(league)]
    print_table(["Season", "Name", "Variant", "State", "Deadline"], rows, left=5)


def _local_time(moment: float | None) -> str:
    return f"{datetime.fromtimestamp(moment).astimezone():%Y-%m-%d %H:%M %Z}" if moment else "none"


@click.command("settings")
@folder_argument
@click.argument("changes", metavar="[NAME=VALUE]...", nargs=-1)
def settings(folder: Path, changes: tuple[str, ...]) -> None:
    """Show the league's settings, or change them: daily_quota=10 replay_mb=500."""
    from croprl_league.hosting.storage.creation import change_settings
    from croprl_league.hosting.storage.settings import MEANINGS

    if bad := [change for change in changes if "=" not in change]:
        raise InputError(f"Write a change as NAME=VALUE, not {bad[0]!r}.")
    with open_league(folder, writing=bool(changes)) as league:
        if changes:
            change_settings(league, dict(change.split("=", 1) for change in changes))
        rows = [(name, getattr(league.settings, name), meaning) for name, meaning in MEANINGS.items()]
    print_table(["Setting", "Value", "Meaning"], rows, left=3)


@click.command("backup")
@folder_argument
@click.argument("destination", metavar="NEW_DIR", type=shared.FOLDER)
def backup(folder: Path, destination: Path) -> None:
    """Copy the league as it is at this moment, even while it runs."""
    from croprl_league.hosting.storage.backup import back_up

    with open_league(folder, writing=False) as league:
        back_up(league, destination)
    click.echo(f"Backed up to {destination}. To restore it, serve that folder.")


COMMANDS = season, settings, backup
