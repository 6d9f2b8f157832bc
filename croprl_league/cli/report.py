"""croprl report: a run as one page."""

from pathlib import Path

import click

from croprl_league.cli import options as shared


@click.command("report")
@click.argument("folder", metavar="DIR", type=shared.FOLDER)
def command(folder: Path) -> None:
    """Write a run's report, finished or not, as one page that needs no network. Prints its path."""
    from croprl_league.league.results.findings import findings
    from croprl_league.league.store import Store
    from croprl_league.web.report import write_report

    with Store(folder) as store:
        click.echo(write_report(store, findings(store)))
