"""croprl export: a run's results as CSV or JSON."""

import contextlib
import sys
from pathlib import Path
from typing import TextIO

import click

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import new_file, print_json
from croprl_league.errors import InputError


@click.command("export")
@click.argument("folder", metavar="DIR", type=shared.FOLDER)
@click.option(
    "--format", "kind", type=click.Choice(["csv", "json"], case_sensitive=False), help="[default: by --out, or csv]"
)
@click.option(
    "--table",
    type=click.Choice(["games", "standings", "accounts"], case_sensitive=False),
    help="For CSV: a row for each seat of each game (the default), each bot, or each line of a seat's accounts.",
)
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="A new file.  [default: standard output]")
def command(folder: Path, kind: str | None, table: str | None, out: Path | None) -> None:
    """Export a run's results, finished or not, as CSV or JSON."""
    from croprl_league.league.results import export
    from croprl_league.league.results.findings import check_has_games, findings
    from croprl_league.league.results.standings import ranking
    from croprl_league.league.store import Store

    as_json = kind == "json" if kind else bool(out and out.suffix.lower() == ".json")
    if as_json and table:
        raise InputError("JSON holds every table. Leave out --table.")
    with Store(folder) as store:
        check_has_games(store)
        if as_json:
            head = export.findings_json(store, findings(store), diagnose=True)
            with _opened(out) as file:
                return print_json(head, file, games=export.games_json(store))
        if table == "accounts" and next(iter(export.account_rows(store)), None) is None:
            raise InputError(f"{folder} has no accounts: its game keeps none. Choose another --table.")
        rows = {"accounts": export.account_rows, "games": export.seat_rows}.get(table or "games")
        chosen = rows(store) if rows else export.standings_rows(ranking(store))
        with _opened(out) as file:
            export.write_csv(chosen, file)


def _opened(out: Path | None) -> contextlib.AbstractContextManager[TextIO]:
    return new_file(out) if out else contextlib.nullcontext(sys.stdout)
