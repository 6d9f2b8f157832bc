"""The commands that teams use. Each takes a league's folder or its site's URL."""

import contextlib
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from croprl_league.cli import options as shared
from croprl_league.cli.league.shared import ladder_from, open_league, season_option
from croprl_league.cli.printing.output import print_json, print_table
from croprl_league.errors import InputError
from croprl_league.league.results.formatting import amount
from croprl_league.progress import note
from croprl_league.runner.process.logs import remarks_in
from croprl_league.text import printable

if TYPE_CHECKING:
    from croprl_league.games.interface import Json

_LOG_LINES, _NAMES_SHOWN = 30, 10
_PATIENCE_SECONDS = 600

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
    if _is_site(place):
        bot, look = _submit_to_site(place, source, token, team)
    else:
        bot, look = _submit_to_folder(Path(place), source, team, wait)
    label = printable(f"{bot['name']} v{bot['version']} (bot {bot['id']}, {bot['digest'][:12]})")
    click.echo(f"Submitted {label}." if bot["changed"] else f"That is {label}, submitted already.", err=True)
    bot, give_up = look(), time.monotonic() + _PATIENCE_SECONDS
    place_said = 1
    while wait and bot["state"] == "validating" and time.monotonic() < give_up:
        if (place_in_queue := bot.get("queue_place") or 1) != place_said:
            click.echo(printable(f"It is number {(place_said := place_in_queue)} in the queue."), err=True)
        time.sleep(1)
        bot = look()
    if as_json:
        print_json(bot)
    elif bot["state"] == "failed":
        log = bot["validation"]["log"].splitlines()[-_LOG_LINES:]
        click.echo("".join(f"  {printable(line[:300])}\n" for line in log), nl=False)
        click.secho(f"It failed its validation game. {printable(bot['validation']['error'])}", fg="red")
    else:
        said = {"active": "It passed validation, and is on the ladder.", "validating": "It awaits its validation game."}
        click.echo(said.get(bot["state"], printable(f"It is {bot['state']}.")))
        if retired := bot.get("retired_bot"):
            click.echo(printable(f"It retired {retired['name']} v{retired['version']}."))
        note(map(printable, filter(None, [bot.get("validation", {}).get("warning")])))
        note(f"In that game: {printable(remark)}" for remark in remarks_in(bot.get("validation", {}).get("log") or ""))
    sys.exit(1 if bot["state"] == "failed" else 0)


def _is_site(place: str) -> bool:
    from croprl_league.runner.bots.bot import is_url

    if os.path.isfile(place):
        raise InputError(f"{place} is a file. The league comes first, as its folder or its URL.")
    if not is_url(place) and not os.path.exists(place) and re.fullmatch(r"[\w.-]+(:\d+|\.[a-z]{2,})/?", place):
        raise InputError(f"There is no folder {place}. For a site, begin with http:// or https://.")
    return is_url(place)


def _packed(source: str, game: str, limit_mb: int) -> tuple[str, bytes]:
    from croprl_league.hosting.client import pack_bot

    bot, upload = pack_bot(source, game, limit_mb)
    if len(names := sorted(bot.files)) > 1:
        more = f", and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
        click.echo(printable(f"Sending {', '.join(names[:_NAMES_SHOWN])}{more}."), err=True)
    note(map(printable, bot.notes))
    return upload


def _submit_to_site(url: str, source: str, token: str | None, team: str | None) -> "tuple[Json, Callable[[], Json]]":
    from croprl_league.hosting.client import Site

    if team or not token:
        raise InputError("A site knows your team by its token. Give --token, or set CROPRL_TOKEN, and no --team.")
    site = Site(url, token)
    about = site.get("league")
    receipt = site.submit(*_packed(source, about["game"], about["settings"]["upload_mb"]))
    click.echo(printable(f"{site.url}/bots/{receipt['id']}"), err=True)
    return receipt, lambda: site.get(f"bots/{receipt['id']}")


def _submit_to_folder(folder: Path, source: str, team: str | None, wait: bool) -> "tuple[Json, Callable[[], Json]]":
    from croprl_league.hosting.competition import seasons
    from croprl_league.hosting.entrants import submissions, teams, validation
    from croprl_league.hosting.records import profiles
    from croprl_league.league.runs.folders import FolderBusy, sole_player

    with open_league(folder) as league:
        if not team:
            raise InputError("Say whose bot it is, with --team NAME.")
        upload = _packed(source, league.game, league.settings.upload_mb)
        receipt = submissions.submit_by_name(league, team, *upload)

    def look() -> "Json":
        with open_league(folder) as league:
            if wait and receipt["id"] in validation.queue_places(league):
                with contextlib.suppress(FolderBusy), sole_player(folder):  # else the server validates it
                    for _ in ladder_from(folder, {"workers": 1}).catch_up(ladder_games=0):
                        pass
            owner = teams.Holder(receipt["team_id"], team)
            return profiles.bot_profile(league, receipt["id"], seasons.get_season(league), owner)

    return receipt, look


@click.command("standings")
@_league_argument
@season_option
@click.option("--retired", is_flag=True, help="With the bots that newer ones have replaced.")
@shared.json_option
def standings(place: str, season: int | None, retired: bool, as_json: bool) -> None:
    """Show the leaderboard."""
    print_standings(standings_of(place, season, retired), as_json)


def standings_of(place: str, season: int | None = None, retired: bool = False) -> "Json":
    from croprl_league.hosting.client import Site
    from croprl_league.hosting.competition import seasons
    from croprl_league.hosting.records import leaderboard
    from croprl_league.hosting.storage import disk

    if _is_site(place):
        return Site(place).get("standings", season=season, retired=int(retired))
    with open_league(Path(place), writing=False) as league:
        return leaderboard.standings_json(
            league, seasons.get_season(league, season), retired, disk.disk_problem(league)
        )


def print_standings(board: "Json", as_json: bool) -> None:
    if as_json:
        return print_json(board)
    season = board["season"]
    stage = {"open": "open", "closed": "final standings"}.get(season["state"], "playing its final round")
    games = season["final_games" if season["state"] == "closed" else "ladder_games"]
    click.echo(printable(f"{season['name']} ({season['variant']}): {stage}, {games:,} games") + "\n")
    headings = "Rank", "Team", "Bot", "Id", "Rating", "95% interval", "Mean score", "Games", "Wins", "Failures"
    print_table(headings, ([printable(str(cell)) for cell in _cells(row)] for row in board["standings"]), left=3)
    if out := sorted({bot["team"] for bot in season.get("disqualified", ())}):
        click.echo(printable(f"Corrected after the close, without the games of the disqualified: {', '.join(out)}."))
    note([printable(board["notice"])] if board["notice"] else [])


def _cells(row: "Json") -> list[object]:
    bot = row["name"] if row["team_id"] is None else f"{row['name']} v{row['version']}"
    bot += "" if row["state"] == "active" else f" ({row['state']})"
    interval = "{:.0f} to {:.0f}".format(*row["rating_interval"]) if row["rating_interval"] else "-"
    figures = f"{row['rating']:.0f}", interval, amount(row["mean_score"]), row["games"], row["wins"], row["failures"]
    return [row["rank"], row["team"], bot, row["id"], *figures]


COMMANDS = submit, standings
