"""A lab, for a terminal or as JSON."""

from itertools import islice, pairwise

import click

from croprl_league.api.lab import Lab
from croprl_league.cli.printing import tables
from croprl_league.cli.printing.output import print_json, print_table
from croprl_league.errors import command_line
from croprl_league.league.lab.overview import Overview, company
from croprl_league.league.results import formatting
from croprl_league.league.results.export import ranking_json

_BOTS, _LINEAGES, _VERSIONS = 25, 4, 8  # the most that are shown without --all


def print_lab(lab: Lab, everyone: bool, as_json: bool) -> None:
    found = lab.overview()
    with lab.open_store() as store:
        report = None if store.read_only else lab.write_report(found)
    if as_json:
        head = ranking_json(found.ranking, found.ranking.close_calls()) | {"game_count": found.games}
        paths = {"folder": str(lab.folder.absolute()), "report": report and str(report.absolute())}
        return print_json(head | {"bots": found.members, "copies": found.copies, "warnings": found.warnings} | paths)
    if found.ranking.standings:
        _print_standings(found, everyone)
        _print_versions(found, everyone)
        _print_copies(found)
    for line in found.warnings:
        click.secho(f"\n{line}", fg="yellow")
    if waiting := found.waiting():
        run = command_line("lab", "run", lab.folder)
        click.echo(f"\nNot played yet: {', '.join(waiting)}. To place them: {run}")
    counts = formatting.counted(len(found.members), "bot"), formatting.counted(found.games, "rated game")
    click.echo(f"\n{lab.folder} has {' and '.join(counts)}." + f"\nReport: {report}" * bool(report))


def _print_standings(found: Overview, everyone: bool) -> None:
    playing = found.playing()
    shown = found.ranking if everyone else playing.top(_BOTS)
    tables.print_standings(shown, {name: f" ({word})" for name, word in found.marks().items()})
    if hidden := len(found.ranking.standings) - len(shown.standings):
        click.echo(f"--all shows {formatting.counted(hidden, 'more bot')}, retired ones included.")
    if playing.standings:
        tables.print_close_calls(playing.top(tables.MOST_HEAD_TO_HEAD), "More games")
        tables.print_breakdowns(playing.top(tables.MOST_HEAD_TO_HEAD))


def _print_versions(found: Overview, everyone: bool) -> None:
    for name, versions in islice(found.versions().items(), None if everyone else _LINEAGES):
        changes = [None, *(round(new.rating - old.rating) for (_, old), (_, new) in pairwise(versions))]
        rows = [
            (
                *(member.name, member.added[:10], (member.commit or "-")[:7], formatting.parameters(member.parameters)),
                *(f"{row.rating:,.0f}", formatting.plus_minus(row.rating_interval, whole=True)),
                formatting.amount(change, "+"),
            )
            for (member, row), change in zip(versions, changes, strict=True)
        ]
        click.echo()
        headings = [f"Versions of {name}", "Added", "Commit", "Parameters", "Rating", "95%", "Change"]
        print_table(headings, rows if everyone else rows[-_VERSIONS:], left=4)


def _print_copies(found: Overview) -> None:
    rows = [
        (
            *(one.bot, company(one, found.conditions.players), one.games),
            *(formatting.amount(one.mean_score), formatting.share(one.above_rival)),
        )
        for one in found.copies
    ]
    if rows:
        click.echo()
        print_table(["Among its copies", "In", "Games", "Mean score", "Above the rival"], rows, left=2)
