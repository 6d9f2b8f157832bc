"""What a run prints when its games are done."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from croprl_league.cli.printing import tables
from croprl_league.cli.printing.output import print_json, warn
from croprl_league.league.results import formatting
from croprl_league.league.results.export import FORMAT_VERSION, findings_json, games_json
from croprl_league.league.store import Store, StoredGame
from croprl_league.replays.files import read_replay
from croprl_league.replays.pages import replay_page

if TYPE_CHECKING:
    from croprl_league.league.comparison import Comparison
    from croprl_league.league.results.findings import Findings


_FAILURES_SHOWN = 10


def print_run(store: Store, diagnose: bool, as_json: bool) -> None:
    found, report = _conclude(store)
    if as_json:
        head = findings_json(store, found, diagnose) | {"report": str(report.absolute())}
        return print_json(head, games=games_json(store))
    tables.print_standings(found.ranking)
    if diagnose:
        tables.print_diagnoses(found.diagnoses)
    _print_paths(store, found, report)
    if (first := next(store.games())).replay and (store.folder / first.replay).is_file():
        click.echo(f"Watch:   {write_page(store, first)}")


def print_comparison(store: Store, diagnose: bool, as_json: bool) -> "Comparison":
    found, report = _conclude(store)
    result = found.comparison
    assert result and found.plan
    if as_json:
        paths = {"folder": str(store.folder.absolute()), "report": str(report.absolute())}
        head = {"format_version": FORMAT_VERSION, **msgspec.structs.asdict(result), "seed": found.plan.conditions.seed}
        print_json(head | paths | ({"diagnosis": found.diagnoses} if diagnose else {}))
        return result
    tables.print_contrasts(result)
    if diagnose:
        tables.print_diagnoses(found.diagnoses)
    click.secho(f"\n{formatting.verdict(result)}", bold=True)
    click.echo(formatting.evidence(result))
    if result.verdict == "undecided":
        click.echo("Raise --max-games or --margin for a verdict.")
    _print_paths(store, found, report)
    return result


def _conclude(store: Store) -> tuple["Findings", Path]:
    # These load scipy, which `play` should not wait for.
    from croprl_league.league.results.findings import findings
    from croprl_league.web.report import write_report

    found = findings(store)
    warn(formatting.suspicions(found.ranking))
    return found, write_report(store, found)


def _print_paths(store: Store, found: "Findings", report: Path) -> None:
    assert found.plan
    click.echo(f"\nResults: {store.folder} (--seed {found.plan.conditions.seed} plays these games again)")
    if (store.folder / "logs").is_dir():
        click.echo(f"Logs:    {store.folder / 'logs'}")
    click.echo(f"Report:  {report}")


def print_failures(store: Store) -> None:
    """Each distinct failure once, on standard error, with where to look."""
    counts, examples = Counter[tuple[str, str]](), dict[tuple[str, str], str]()
    for game in store.games_where("g.id IN (SELECT game FROM seats WHERE score IS NULL)"):
        for seat in game.seats:
            if failure := seat.details.failure:
                counts[seat.bot, failure.message] += 1
                log = f", log {store.folder / seat.details.log}" if seat.details.log else ""
                examples.setdefault((seat.bot, failure.message), f"seed {game.seed}, step {failure.step}{log}")
    for (bot, message), count in counts.most_common(_FAILURES_SHOWN):
        click.secho(f"{bot} forfeited {formatting.counted(count, 'game')}. {message}", err=True, fg="red")
        click.echo(f"  First: {examples[bot, message]}", err=True)
    if len(counts) > _FAILURES_SHOWN:
        click.echo(f"{len(counts) - _FAILURES_SHOWN} other failures are not shown; --json lists all.", err=True)


def write_page(store: Store, game: StoredGame) -> Path:
    """A stored game's replay as a page, under pages/."""
    replay = store.folder / str(game.replay)
    page = store.folder / "pages" / replay.name.replace(".json.gz", ".html")
    page.parent.mkdir(exist_ok=True)
    page.write_text(replay_page(read_replay(replay)), encoding="utf-8")
    return page
