"""The organiser's commands. They work on the folder, whether or not a server is running."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.league import shared as league_shared
from croprl_league.cli.league.shared import folder_argument, open_league
from croprl_league.cli.printing.output import print_json, print_table
from croprl_league.errors import InputError

_target_options = shared.all_of(
    folder_argument,
    click.option("--team", help="A team's name."),
    click.option("--bot", type=click.IntRange(1, 10**15), metavar="ID", help="A bot's id, as in the standings."),
)


@click.command("invite")
@folder_argument
@click.argument("names", metavar="[TEAM]...", nargs=-1)
@click.option("--organiser", is_flag=True, help="A new token for the organiser.")
@click.option("--replace", is_flag=True, help="Give a team that has a token a new one. The old one stops working.")
@shared.json_option
def invite(folder: Path, names: tuple[str, ...], organiser: bool, replace: bool, as_json: bool) -> None:
    """Add teams, and show their tokens, this once."""
    from croprl_league.hosting.entrants import teams

    if not names and not organiser:
        raise InputError("Name the teams to invite, or give --organiser.")
    with open_league(folder) as league, league.transaction():
        tokens = {teams.ORGANISER: teams.issue_token(league, None)} if organiser else {}
        for name in names:
            team = teams.team_named(league, name) or teams.add_team(league, name)
            if teams.has_token(league, team) and not replace:
                raise InputError(f"{name} has a token already. To give it a new one, add --replace.")
            tokens[teams.get_team(league, team)["name"]] = teams.issue_token(league, team)
        rows = [(name, token, league_shared.invite_link(league, token)) for name, token in tokens.items()]
        address = league.fact("address") or "URL"
    if as_json:
        print_json({"invitations": [dict(zip(("team", "token", "link"), row, strict=True)) for row in rows]})
    for name, token, link in [] if as_json else rows:
        click.echo(f"{name}\n  Token: {token}" + (f"\n  Link:  {link}" if link else ""))
    if names and not as_json:
        click.echo(f"\nTeams upload on the site, or: croprl league submit {address} mybot.py --token TOKEN", err=True)


@click.command("revoke")
@folder_argument
@click.argument("name", metavar="TEAM")
def revoke(folder: Path, name: str) -> None:
    """Cancel a team's token. Its bots play on."""
    from croprl_league.hosting.entrants import teams

    with open_league(folder) as league:
        teams.revoke_token(league, teams.find_team(league, name))
    click.echo(f"{name} has no token now. `croprl league invite` gives it a new one.")


@click.command("teams")
@folder_argument
def list_teams(folder: Path) -> None:
    """List the teams."""
    from croprl_league.hosting.entrants.teams import all_teams

    with open_league(folder) as league:
        rows = [
            (
                team["name"],
                "disabled" if team["disabled"] else "playing",
                "yes" if team["has_token"] else "no",
                team["bots"],
            )
            for team in all_teams(league)
        ]
    print_table(["Team", "State", "Token", "Bots"], rows, left=3)


@click.command("disable")
@_target_options
def disable(folder: Path, team: str | None, bot: int | None) -> None:
    """Take a bot or a team out of play. Its past games stay."""
    _set_disabled(folder, team, bot, True)


@click.command("enable")
@_target_options
def enable(folder: Path, team: str | None, bot: int | None) -> None:
    """Undo `disable`."""
    _set_disabled(folder, team, bot, False)


def _set_disabled(folder: Path, team: str | None, bot: int | None, disabled: bool) -> None:
    from croprl_league.hosting.entrants import entries, teams

    with open_league(folder) as league:
        if team and not bot:
            teams.set_team_disabled(league, teams.find_team(league, team), disabled)
        elif bot and not team:
            entries.set_bot_disabled(league, bot, disabled)
        else:
            raise InputError("Give either --team or --bot.")
    click.echo(f"{team or f'Bot {bot}'} is {'disabled' if disabled else 'enabled'}.")


@click.command("season")
@folder_argument
@click.option("--new", is_flag=True, help="Open the next season, once the last has closed.")
@click.option("--name", help="The new season's name.")
@league_shared.season_options
def season(folder: Path, new: bool, name: str | None, **options: Any) -> None:
    """List the seasons, open a new one, or move the deadline (`none` lifts it)."""
    from croprl_league.hosting.competition import seasons

    with open_league(folder) as league:
        if new:
            seasons.open_season(league, league_shared.proposal_from(options, name))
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
    with open_league(folder) as league:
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

    with open_league(folder) as league:
        back_up(league, destination)
    click.echo(f"Backed up to {destination}. To restore it, serve that folder.")


COMMANDS = invite, revoke, list_teams, disable, enable, season, settings, backup
