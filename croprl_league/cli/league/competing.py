"""The commands that teams use. Each takes a league's folder or its site's URL."""

import sys
from typing import TYPE_CHECKING

import click

from croprl_league.cli import options as shared
from croprl_league.cli.league.shared import say, season_option
from croprl_league.cli.printing.league import print_standings, print_validation
from croprl_league.cli.printing.output import print_json
from croprl_league.progress import note
from croprl_league.text import printable

if TYPE_CHECKING:
    from croprl_league.runner.bots.bot import Bot

_NAMES_SHOWN = 10

_league_argument = click.argument("place", metavar="DIR|URL")


@click.command("submit", epilog="A BOT is a .py file, or a folder, .tar.gz or .zip with main.py.")
@_league_argument
@click.argument("source", metavar="BOT")
@click.option("--token", envvar="CROPRL_TOKEN", show_envvar=True, help="Your team's token, for a URL.")
@click.option("--team", help="The team, for a folder. It is made if it is new.")
@click.option("--wait/--no-wait", default=True, help="Wait for the validation game.  [default: wait]")
@shared.json_option
def submit(place: str, source: str, token: str | None, team: str | None, wait: bool, as_json: bool) -> None:
    """Submit a bot. Exits with 1 if it fails its validation game."""
    from croprl_league.hosting.clients.client import packed_for, teams_client, until_validated
    from croprl_league.hosting.clients.site import SiteClient

    client = teams_client(place, token, team)
    loaded, upload = packed_for(client, source)
    _print_files(loaded)
    receipt = client.submit(*upload)
    if isinstance(client, SiteClient):
        say(printable(f"{client.url}/bots/{receipt['id']}"))
    label = printable(f"{receipt['name']} v{receipt['version']} (bot {receipt['id']}, {receipt['digest'][:12]})")
    say(f"Submitted {label}." if receipt["changed"] else f"That is {label}, submitted already.")
    place_said = 1
    for bot in until_validated(client, receipt["id"]) if wait else [client.bot(receipt["id"], validate=False)]:
        if wait and (bot.get("queue_place") or place_said) != place_said:
            say(printable(f"It is number {(place_said := bot['queue_place'])} in the queue."))
    if as_json:
        print_json(bot)
    else:
        print_validation(bot)
    sys.exit(1 if bot["state"] == "failed" else 0)


def _print_files(bot: "Bot") -> None:
    if len(names := sorted(bot.files)) > 1:
        more = f", and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
        say(printable(f"Sending {', '.join(names[:_NAMES_SHOWN])}{more}."))
    note(map(printable, bot.notes))


@click.command("standings")
@_league_argument
@season_option
@click.option("--retired", is_flag=True, help="With the bots that newer ones have replaced.")
@shared.json_option
def standings(place: str, season: int | None, retired: bool, as_json: bool) -> None:
    """Show the leaderboard."""
    from croprl_league.hosting.clients.client import visitors_client

    print_standings(visitors_client(place).standings(season, retired), as_json)


COMMANDS = submit, standings
