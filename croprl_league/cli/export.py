"""croprl export: results and replays as data."""

import contextlib
import sys
from pathlib import Path
from typing import TextIO

import click

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import print_json
from croprl_league.errors import InputError
from croprl_league.new_files import new_file

_FORMATS = ("csv", "json", "parquet", "npz", "jsonl")


@click.command("export")
@click.argument("source", metavar="DIR|REPLAY", type=shared.FOLDER)
@click.option("--format", "kind", type=click.Choice(_FORMATS, case_sensitive=False), help="[default: by --out, or csv]")
@click.option(
    "--table",
    type=click.Choice(["games", "standings", "accounts", "teams", "trials", "steps", "chats"], case_sensitive=False),
    help="A row for each seat of each game, bot, line of accounts, team, game of tune, replay step, or chat.",
)
@click.option("--season", type=click.IntRange(1, 10**9), metavar="N", help="Of a league.  [default: the latest]")
@click.option("--bot", multiple=True, metavar="NAME", help="Of chats: only this bot's moves. Repeatable.")
@click.option("--out", type=shared.FOLDER, metavar="FILE", help="A new file.  [default: standard output]")
def command(
    source: Path, kind: str | None, table: str | None, season: int | None, bot: tuple[str, ...], out: Path | None
) -> None:
    """Export the results of a run, a lab, a search or a league, or the steps of replays.

    The default table is a run's games, a search's trials or a league's teams.
    Results go to CSV or JSON. Steps go to CSV or Parquet, or for CropRL to an .npz for imitation learning.
    Chats go to JSONL, to fine-tune a language model on.
    """
    kind = kind or next((one for one in _FORMATS if out and out.suffix.lower() == f".{one}"), None)
    if table == "chats" or kind == "jsonl":
        if table not in (None, "chats") or kind not in (None, "jsonl"):
            raise InputError("Chats, and nothing else, are written as JSONL: --table chats --out chats.jsonl")
        _refuse_season(season, "Chats")
        return _export_chats(source, bot, out)
    if bot:
        raise InputError("--bot goes only with --table chats.")
    kind = kind or "csv"
    if table == "steps" or (not table and (source.is_file() or kind in ("parquet", "npz"))):
        _refuse_season(season, "Steps")
        return _export_steps(source, kind, out)
    if kind in ("parquet", "npz"):
        raise InputError(f"Only --table steps can be written as {kind}. Use CSV or JSON.")
    if kind == "json" and table:
        raise InputError("JSON holds every table. Leave out --table.")
    from croprl_league.api.tables import table_rows, whole_json
    from croprl_league.league.results.export import write_csv

    if kind == "json":
        with whole_json(source, season) as (head, lists), _opened(out) as file:
            return print_json(head, file, **lists)
    with table_rows(source, table, season) as rows, _opened(out) as file:
        write_csv(rows, file)


def _refuse_season(season: int | None, table: str) -> None:
    if season:
        raise InputError(f"{table} come from all the replays that a folder keeps. Leave out --season.")


def _export_steps(source: Path, kind: str, out: Path | None) -> None:
    from croprl_league.api.exporting import export_steps, write_steps

    if out:
        export_steps(source, out, format=kind)
    elif kind == "csv":
        write_steps(source, sys.stdout.buffer, kind)
    else:
        raise InputError("Steps go to standard output only as CSV. Add --out steps.parquet, or steps.npz.")


def _export_chats(source: Path, bots: tuple[str, ...], out: Path | None) -> None:
    from croprl_league.api.exporting import export_chats, write_chats

    if out:
        export_chats(source, out, bot=bots)
    else:
        write_chats(source, sys.stdout.buffer, bots)


def _opened(out: Path | None) -> contextlib.AbstractContextManager[TextIO]:
    return new_file(out) if out else contextlib.nullcontext(sys.stdout)
