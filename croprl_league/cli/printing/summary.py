"""What a run prints when its games are done."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from croprl_league.cli.printing import tables
from croprl_league.cli.printing.output import print_json
from croprl_league.errors import command_line
from croprl_league.league.results import formatting
from croprl_league.league.results.export import findings_json, game_json, games_json
from croprl_league.league.store import REPORT_NAME, Store, StoredGame
from croprl_league.replays.replay import load_replay

if TYPE_CHECKING:
    from croprl_league.api.comparing import Comparison
    from croprl_league.api.runs import Run


def print_run(run: "Run", diagnose: bool, as_json: bool) -> None:
    with run.open_store() as store:
        if as_json:
            head = findings_json(store, run.findings, diagnose) | {"report": store.path(REPORT_NAME)}
            return print_json(head, games=games_json(store))
        tables.print_standings(run.findings.ranking)
        tables.print_close_calls(run.findings.ranking)
        tables.print_breakdowns(run.findings.ranking)
        if diagnose:
            tables.print_diagnoses(run.findings.diagnoses)
        _print_paths(run)
        if (first := next(store.games())).replay and (store.folder / first.replay).is_file():
            click.echo(f"Watch:   {_write_page(store, first)}")


def print_comparison(run: "Comparison", diagnose: bool, as_json: bool) -> None:
    if as_json:
        head = msgspec.structs.asdict(run.result) | {"seed": run.seed}
        paths = {"folder": str(run.folder.absolute()), "report": str(run.folder.absolute() / REPORT_NAME)}
        return print_json(head | paths | ({"diagnosis": run.findings.diagnoses} if diagnose else {}))
    tables.print_contrasts(run.result)
    if diagnose:
        tables.print_diagnoses(run.findings.diagnoses)
    click.secho(f"\n{formatting.verdict(run.result)}", bold=True)
    click.echo(formatting.evidence(run.result))
    if run.verdict == "undecided":
        more = command_line("compare", "--resume", run.folder, "--max-games", 2 * run.result.games)
        click.echo(f"More games may settle it: {more}")
    _print_paths(run)


def print_game(run: "Run", as_json: bool) -> None:
    with run.open_store() as store:
        (game,) = store.games()
        page = _write_page(store, game)
        if as_json:
            return print_json(game_json(store, game) | {"page": str(page.absolute())})
        tables.print_seats(store.game, game)
    click.echo(f"\n{game.steps} steps, {game.climate} climate, seed {game.seed}")
    for seat in game.seats:
        if seat.details.log:
            click.echo(f"Log:    {run.folder / seat.details.log}")
    click.echo(f"Replay: {run.folder / str(game.replay)}\nWatch:  {page}")


def _print_paths(run: "Run") -> None:
    click.echo(f"\nResults: {run.folder} (--seed {run.seed} plays these games again)")
    if (run.folder / "logs").is_dir():
        click.echo(f"Logs:    {run.folder / 'logs'}")
    click.echo(f"Report:  {run.folder / REPORT_NAME}")


def _write_page(store: Store, game: StoredGame) -> Path:
    """A stored game's replay as a page, under pages/."""
    replay = store.folder / str(game.replay)
    page = store.folder / "pages" / replay.name.replace(".json.gz", ".html")
    page.parent.mkdir(exist_ok=True)
    page.write_text(load_replay(replay).page(file_name=replay.name), encoding="utf-8")
    return page
