"""The organiser's commands for teams and their tokens."""

from pathlib import Path
from typing import TextIO

import click

from croprl_league.cli import options as shared
from croprl_league.cli.league.shared import folder_argument, open_league
from croprl_league.cli.printing.output import print_json, print_table
from croprl_league.errors import InputError
from croprl_league.progress import note
from croprl_league.text import printable


@click.command("invite")
@folder_argument
@click.argument("names", metavar="[TEAM]...", nargs=-1)
@click.option(
    "--list", "class_list", type=click.File(encoding="utf-8-sig"), help="A class list, as CSV: its new teams."
)
@click.option("--column", help="The list's column of names.  [default: guessed]")
@click.option("--preview", is_flag=True, help="Show what --list would add, and add nothing.")
@click.option("--organiser", is_flag=True, help="A new token for the organiser.")
@click.option("--replace", is_flag=True, help="Give a team that has a token a new one. The old one stops working.")
@shared.json_option
def invite(
    folder: Path,
    names: tuple[str, ...],
    class_list: TextIO | None,
    column: str | None,
    preview: bool,
    organiser: bool,
    replace: bool,
    as_json: bool,
) -> None:
    """Add teams, and show their tokens, this once."""
    from croprl_league.hosting.entrants import class_lists, invitations

    if not (names or organiser or class_list):
        raise InputError("Name the teams to invite, or give --list or --organiser.")
    if (preview or column) and not class_list:
        raise InputError("--preview and --column are for a class list. Give one with --list.")
    with open_league(folder) as league:
        if class_list:
            listed = class_lists.preview(league, _text_of(class_list), column)
            if preview:
                rows = [[printable(line.name), line.problem or line.status] for line in listed.lines]
                return (
                    print_json({"lines": listed.lines}) if as_json else print_table([listed.column, ""], rows, left=2)
                )
            note(f"Skipped: {line.problem}" for line in listed.lines if line.problem)
            names += tuple(listed.new_names)
        made, address = invitations.invite(league, names, organiser, replace), invitations.last_address(league)
    if as_json:
        return print_json({"invitations": made})
    for one in made:
        click.echo(f"{one['team']}\n  Token: {one['token']}" + (f"\n  Link:  {one['link']}" if one["link"] else ""))
    if names:
        hint = f"croprl league submit {address or 'URL'} mybot.py --token TOKEN"
        click.echo(f"\nTeams upload on the site, or: {hint}", err=True)
    elif not made:
        click.echo("The list has no new teams.", err=True)


def _text_of(file: TextIO) -> str:
    try:
        return file.read()
    except UnicodeDecodeError:
        raise InputError(f"{file.name} is not UTF-8 text. In a spreadsheet, save it as 'CSV UTF-8'.") from None


@click.command("revoke")
@folder_argument
@click.argument("name", metavar="TEAM")
def revoke(folder: Path, name: str) -> None:
    """Cancel a team's token. Its bots play on."""
    from croprl_league.hosting.entrants import teams

    with open_league(folder) as league:
        teams.revoke_token(league, teams.find_team(league, name))
    click.echo(f"{name} has no token now. `croprl league invite` gives it a new one.")


@click.command("rename")
@folder_argument
@click.argument("name", metavar="TEAM")
@click.argument("new_name")
def rename(folder: Path, name: str, new_name: str) -> None:
    """Rename a team. Its link goes on working."""
    from croprl_league.hosting.entrants import teams

    with open_league(folder) as league:
        teams.rename_team(league, teams.find_team(league, name), new_name)
    click.echo(f"{name} is now {new_name}.")


@click.command("delete")
@folder_argument
@click.argument("name", metavar="TEAM")
@click.confirmation_option(prompt="Its link and its bots stop working for good. Delete the team?")
def delete(folder: Path, name: str) -> None:
    """Delete a team. Its past games stay."""
    from croprl_league.hosting.entrants import teams

    with open_league(folder) as league:
        teams.delete_team(league, teams.find_team(league, name))
    click.echo(f"{name} is deleted.")


@click.command("teams")
@folder_argument
def list_teams(folder: Path) -> None:
    """List the teams."""
    from croprl_league.hosting.entrants.teams import all_teams

    with open_league(folder, writing=False) as league:
        rows = [
            (
                one["name"],
                "disabled" if one["disabled"] else "playing",
                "yes" if one["token_mark"] else "no",
                one["bots"],
            )
            for one in all_teams(league)
        ]
    print_table(["Team", "State", "Token", "Bots"], rows, left=3)


COMMANDS = invite, revoke, rename, delete, list_teams
