"""croprl report: a run as one page."""

from pathlib import Path

import click

from croprl_league.cli import options as shared


@click.command("report")
@click.argument("folder", metavar="DIR", type=shared.FOLDER)
def command(folder: Path) -> None:
    """Write a run's report, finished or not, as one page that needs no network. Prints its path."""
    from croprl_league.api.folders import open_run

    click.echo(open_run(folder).write_report())
