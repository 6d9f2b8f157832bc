"""croprl league: host a competition, or take part in one."""

import click

from croprl_league.cli.league import competing, hosting, organising, sanctions, teams

command = click.Group(
    "league",
    [*hosting.COMMANDS, *competing.COMMANDS, *teams.COMMANDS, *organising.COMMANDS, *sanctions.COMMANDS],
    help="Host a competition, or submit to one.\n\nStart with: croprl league serve DIR",
)
