"""The organiser's commands for finding cheats, and for taking teams and bots out."""

from pathlib import Path

import click

from croprl_league.cli import options as shared
from croprl_league.cli.league.shared import folder_argument, open_league, season_option, standings_in
from croprl_league.cli.printing.league import print_standings
from croprl_league.cli.printing.output import print_json
from croprl_league.errors import InputError
from croprl_league.league.results.formatting import counted
from croprl_league.text import printable

_target_options = shared.all_of(
    folder_argument,
    click.option("--team", help="A team's name."),
    click.option("--bot", type=click.IntRange(1, 10**15), metavar="ID", help="A bot's id, as in the standings."),
)


@click.command("integrity")
@folder_argument
@season_option
@shared.json_option
def integrity(folder: Path, season: int | None, as_json: bool) -> None:
    """List bots that look copied, or seem to lose on purpose."""
    from croprl_league.hosting.competition.seasons import get_season
    from croprl_league.hosting.integrity.flags import integrity_list

    with open_league(folder, writing=False) as league:
        found = integrity_list(league, get_season(league, season))
    if as_json:
        return print_json(found)
    for flag in found["flags"]:
        click.echo(printable(flag["text"]))
    checked = f"{counted(found['bots_checked'], 'bot')} and {counted(found['games_checked'], 'game')}"
    click.echo(f"{counted(len(found['flags']), 'flag')}, from {checked}.")


@click.command("disable")
@_target_options
def disable(folder: Path, team: str | None, bot: int | None) -> None:
    """Take a bot or a team out of play. Between seasons, this also disqualifies it from the last."""
    _set_disabled(folder, team, bot, True)


@click.command("enable")
@_target_options
def enable(folder: Path, team: str | None, bot: int | None) -> None:
    """Undo `disable`."""
    _set_disabled(folder, team, bot, False)


def _set_disabled(folder: Path, team: str | None, bot: int | None, disabled: bool) -> None:
    from croprl_league.hosting.competition import sanctions
    from croprl_league.hosting.entrants.teams import find_team

    before = standings_in(folder)["season"]["disqualified"]
    with open_league(folder) as league:
        if team and not bot:
            sanctions.disable_team(league, find_team(league, team), disabled)
        elif bot and not team:
            sanctions.disable_bot(league, bot, disabled)
        else:
            raise InputError("Give either --team or --bot.")
    click.echo(f"{team or f'Bot {bot}'} is {'disabled' if disabled else 'enabled'}.")
    if (board := standings_in(folder))["season"]["disqualified"] != before:
        print_standings(board, as_json=False)


@click.command("disqualify")
@folder_argument
@click.argument("name", metavar="TEAM")
@season_option
@click.option("--undo", is_flag=True, help="Put it back.")
def disqualify(folder: Path, name: str, season: int | None, undo: bool) -> None:
    """Take a team out of a closed season, and rank the others again without its games."""
    from croprl_league.hosting.competition import sanctions, seasons
    from croprl_league.hosting.entrants.teams import find_team

    with open_league(folder) as league:
        sanctions.disqualify_team(league, seasons.get_season(league, season), find_team(league, name), not undo)
    print_standings(standings_in(folder, season), as_json=False)


COMMANDS = integrity, disable, enable, disqualify
