"""What the league's commands have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from croprl_league.cli import options as shared

if TYPE_CHECKING:
    from croprl_league.games.interface import Json
    from croprl_league.hosting.storage.database import League

folder_argument = click.argument("folder", metavar="DIR", type=shared.FOLDER)

season_option = click.option(
    "--season", type=click.IntRange(1, 10**9), metavar="N", help="By its number.  [default: the latest]"
)

season_options = shared.all_of(
    click.option("--variant", help="The season's seats and settings, as in manifest.json: duel, wild-market-glut, ..."),
    click.option("--deadline", metavar="WHEN", help="When it closes: 2030-06-01, or 2030-06-01T17:00, in local time."),
    click.option("--config", metavar="JSON|FILE", help="Settings on top of the variant's."),
)


@contextmanager
def open_league(folder: Path, writing: bool = True) -> "Iterator[League]":
    from croprl_league.hosting.storage.database import League

    with League(folder) as league:
        if writing:
            league.require_writable()
        yield league


def standings_in(folder: Path, season: int | None = None) -> "Json":
    from croprl_league.hosting.clients.folder import FolderClient

    return FolderClient(folder).standings(season)


def say(line: str) -> None:
    """On standard error, which leaves the output to the result."""
    click.echo(line, err=True)
