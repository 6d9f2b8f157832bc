"""The commands that make a league and play its games."""

import logging
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.league import shared as league_shared
from croprl_league.cli.league.shared import folder_argument, open_league, say, standings_in
from croprl_league.cli.printing.league import print_standings
from croprl_league.errors import command_line
from croprl_league.league.results.formatting import counted

if TYPE_CHECKING:
    from croprl_league.league.options import MachineOptions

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
    from croprl_league.hosting.storage.opening import make_league

    make_league(folder, shared.given(options), say)


@click.command("serve")
@folder_argument
@_founding_options
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 picks one.  [default: 8000]")
@click.option("--url", help="The site's public address, when a proxy on this machine adds TLS.")
@shared.machine_options
def serve(folder: Path, host: str, port: int, url: str | None, **options: Any) -> None:
    """Run the site and the ladder. Makes the league if DIR has none, or restores it if DIR is or holds a backup."""
    from croprl_league.hosting.entrants import invitations
    from croprl_league.hosting.play.machines import check_confinement, ladder_on
    from croprl_league.hosting.storage.opening import league_folder
    from croprl_league.league.runs.folders import sole_player
    from croprl_league.web.site.serving.server import Server

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    check_confinement(given := shared.given(options))
    folder = league_folder(folder, given, say)
    ladder = ladder_on(folder, given)
    with sole_player(folder), closing(ladder):
        server = Server(folder, ladder, host, port, url)
        ladder.connect()
        with open_league(folder) as league:
            name, link = league.settings.name, invitations.open_at(league, server.address)
        invite = command_line("league", "invite", folder)
        click.echo(f"{name} is at {click.style(server.address, bold=True)}\n")
        if link:
            click.echo(f"Your organiser's link, shown only now:\n  {link}\n")
        else:
            click.echo(f"A new organiser's link:  {invite} --organiser")
        click.echo(f"To invite teams, use the organiser's page, or:  {invite} 'Team name'")
        if server.only_local:
            click.echo("Only this machine can reach the site. To let others in, see --host and --url.")
        elif not url:
            click.secho("The site is plain HTTP, so tokens can be read on the network. See --url.", fg="yellow")
        click.echo("Ctrl-C stops it, and loses nothing.")
        server.run()


@click.command("run")
@folder_argument
@_founding_options
@click.option("--games", type=click.IntRange(min=0), metavar="N", help="Ladder games.  [default: until all settle]")
@shared.machine_options
@shared.json_option
def run(folder: Path, games: int | None, as_json: bool, **options: Any) -> None:
    """Play what is due, with no server: validations, the ladder, a final round."""
    from croprl_league.hosting.play.machines import check_confinement
    from croprl_league.hosting.storage.opening import league_folder

    check_confinement(given := shared.given(options))
    folder = league_folder(folder, given, say)
    _catch_up(folder, games, given)
    print_standings(standings_in(folder), as_json)


@click.command("close")
@folder_argument
@shared.machine_options
@shared.json_option
def close(folder: Path, as_json: bool, **options: Any) -> None:
    """End the season now: play its final round, and freeze the standings."""
    from croprl_league.hosting.competition.seasons import begin_closing
    from croprl_league.hosting.play.machines import check_confinement
    from croprl_league.league.runs.folders import FolderBusy

    check_confinement(given := shared.given(options))  # before submissions end, for good
    with open_league(folder) as league:
        begin_closing(league)
    try:
        _catch_up(folder, 0, given)
    except FolderBusy:
        say("Submissions are closed. The running server plays the final round.")
    print_standings(standings_in(folder), as_json)


def _catch_up(folder: Path, games: int | None, options: "MachineOptions") -> None:
    from rich.console import Console

    from croprl_league.hosting.play.machines import ladder_on
    from croprl_league.league.runs.folders import sole_player

    played = 0
    with sole_player(folder), Console(stderr=True).status("Playing") as status:
        for job in ladder_on(folder, options).catch_up(games):
            played += len(job.matches)
            status.update(f"Played {played:,} games")
    say(f"Played {counted(played, 'game')}.")


COMMANDS = init, serve, run, close
