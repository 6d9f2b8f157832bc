"""The commands that make a league and play its games."""

import logging
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.league import shared as league_shared
from croprl_league.cli.league.competing import print_standings, standings_of
from croprl_league.cli.league.shared import folder_argument, ladder_from, open_league
from croprl_league.errors import InputError, command_line
from croprl_league.league.results.formatting import counted

_folder_or_backup = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
_founding_options = shared.all_of(
    click.option("--game", help="croprl (the default) or kaggriculture."),
    click.option("--name", help="The league's name."),
    league_shared.season_options,
)


@click.command("init")
@folder_argument
@_founding_options
def init(folder: Path, **options: Any) -> None:
    """Make a league, with the bundled bots as house players."""
    _found(folder, options)


@click.command("serve")
@_folder_or_backup
@_founding_options
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 picks one.  [default: 8000]")
@click.option("--url", help="The site's public address, when a proxy on this machine adds TLS.")
@shared.machine_options
def serve(folder: Path, host: str, port: int, url: str | None, **options: Any) -> None:
    """Run the site and the ladder. Makes the league if DIR has none, or restores it if DIR is or holds a backup."""
    from croprl_league.hosting.entrants import invitations, teams
    from croprl_league.league.runs.folders import sole_player
    from croprl_league.web.site.serving.server import Server

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    league_shared.check_confinement(options)
    folder = _found_if_needed(folder, options)
    ladder = ladder_from(folder, options)
    with sole_player(folder), closing(ladder):
        server = Server(folder, ladder, host, port, url)
        ladder.connect()
        with open_league(folder) as league:
            invitations.remember_address(league, server.address)
            name, invite = league.settings.name, command_line("league", "invite", folder)
            click.echo(f"{name} is at {click.style(server.address, bold=True)}\n")
            if teams.has_token(league, None):
                click.echo(f"A new organiser's link:  {invite} --organiser")
            else:
                link = invitations.invitation(league, None, server.address)["link"]
                click.echo(f"Your organiser's link, shown only now:\n  {link}\n")
        click.echo(f"To invite teams, use the organiser's page, or:  {invite} 'Team name'")
        if server.only_local:
            click.echo("Only this machine can reach the site. To let others in, see --host and --url.")
        elif not url:
            click.secho("The site is plain HTTP, so tokens can be read on the network. See --url.", fg="yellow")
        click.echo("Ctrl-C stops it, and loses nothing.")
        server.run()


@click.command("run")
@_folder_or_backup
@_founding_options
@click.option("--games", type=click.IntRange(min=0), metavar="N", help="Ladder games.  [default: until all settle]")
@shared.machine_options
@shared.json_option
def run(folder: Path, games: int | None, as_json: bool, **options: Any) -> None:
    """Play what is due, with no server: validations, the ladder, a final round."""
    league_shared.check_confinement(options)
    folder = _found_if_needed(folder, options)
    _catch_up(folder, games, options)
    print_standings(standings_of(str(folder)), as_json)


@click.command("close")
@folder_argument
@shared.machine_options
@shared.json_option
def close(folder: Path, as_json: bool, **options: Any) -> None:
    """End the season now: play its final round, and freeze the standings."""
    from croprl_league.hosting.competition.seasons import begin_closing
    from croprl_league.league.runs.folders import FolderBusy

    league_shared.check_confinement(options)  # before submissions end, for good
    with open_league(folder) as league:
        begin_closing(league)
    try:
        _catch_up(folder, 0, options)
    except FolderBusy:
        click.echo("Submissions are closed. The running server plays the final round.", err=True)
    print_standings(standings_of(str(folder)), as_json)


def _catch_up(folder: Path, games: int | None, options: dict[str, Any]) -> None:
    from rich.console import Console

    from croprl_league.league.runs.folders import sole_player

    played = 0
    with sole_player(folder), Console(stderr=True).status("Playing") as status:
        for job in ladder_from(folder, options).catch_up(games):
            played += len(job.matches)
            status.update(f"Played {played:,} games")
    click.echo(f"Played {counted(played, 'game')}.", err=True)


def _found(folder: Path, options: dict[str, Any]) -> None:
    from croprl_league.games import DEFAULT_GAME
    from croprl_league.hosting.storage.creation import found_league

    proposal = league_shared.proposal_from(options)
    with found_league(folder, options["game"] or DEFAULT_GAME, options["name"], proposal) as league:
        click.echo(f"Made a {league.game} league in {folder}.", err=True)


def _found_if_needed(place: Path, options: dict[str, Any]) -> Path:
    """The command that made a league can start it again, but can't make it another league."""
    from croprl_league.hosting.storage.creation import holds_league
    from croprl_league.hosting.storage.restoring import find_backup, folder_for, restore
    from croprl_league.progress import note

    folder = folder_for(place)
    if backup := find_backup(place):
        restore(backup, folder)
        click.echo(f"Restored the league of {backup} into {folder}.", err=True)
    if not holds_league(folder):
        _found(folder, options)
        return folder
    with open_league(folder) as league:
        if options["game"] and options["game"].casefold() != league.game:
            raise InputError(f"{folder} is a league of {league.game}. Choose another folder for {options['game']}.")
    if given := [f"--{name}" for name in ("name", "variant", "deadline", "config") if options[name]]:
        note([f"The league exists, so {', '.join(given)} changed nothing. See `croprl league season` and `settings`."])
    return folder


COMMANDS = init, serve, run, close
