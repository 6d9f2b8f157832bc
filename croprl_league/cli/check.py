"""croprl check: one bot's health."""

import sys
from typing import TYPE_CHECKING, Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import print_json, print_table
from croprl_league.league.results.formatting import amount, counted, label
from croprl_league.progress import note

if TYPE_CHECKING:
    from croprl_league.league.check import Checkup

_LOG_LINES = 15
_NOT_MEASURED = "not measured"


@click.command("check", epilog=shared.BOT_HELP)
@click.argument("source", metavar="BOT")
@shared.game_options
@shared.executor_options
@shared.json_option
def command(source: str, as_json: bool, **options: Any) -> None:
    """Load a bot and play it in every climate and seat. Exits with 1 if it fails a game."""
    from croprl_league.api.checking import check
    from croprl_league.games import DEFAULT_GAME

    checkup = check(source, **shared.given(options))
    if as_json:
        print_json(checkup)
    else:
        _print_checkup(checkup, options["game"] or DEFAULT_GAME)
    sys.exit(0 if checkup.passed else 1)


def _print_games(checkup: "Checkup") -> None:
    rows = [
        (
            name.removesuffix(f", seat {checkup.seats[name]}"),
            checkup.seats[name],
            seat.status,
            amount(seat.score),
            amount(checkup.rival_scores[name]),
            _NOT_MEASURED if checkup.illegal_actions is None else sum(seat.illegal.values()),
            *[sum(seat.fallbacks.values())] * bool(checkup.fallbacks),
        )
        for name, seat in checkup.games.items()
    ]
    headings = ["Climate", "Seat", "Status", "Score", f"Best {checkup.rival}", "Illegal actions"]
    print_table(headings + ["Fallbacks"] * bool(checkup.fallbacks), rows, left=3)


def _print_checkup(checkup: "Checkup", game: str) -> None:
    from croprl_league.league.results.failures import wrong_game_hint

    note(checkup.warnings)
    _print_games(checkup)
    failed = [seat for seat in checkup.games.values() if seat.failure]
    illegal = ", ".join(f"{label(reason)} {count:,}" for reason, count in (checkup.illegal_actions or {}).items())
    repeats = "same score" if checkup.repeats else "different scores, so comparisons need more games"
    facts = {
        "Entry point": [checkup.entry_point],
        "Slowest step": [f"{1000 * checkup.slowest_step:,.1f} ms"],
        "Memory": [f"{checkup.peak_memory / 2**20:,.0f} MB with Python and its libraries"] * bool(checkup.peak_memory),
        "Illegal actions": [_NOT_MEASURED if checkup.illegal_actions is None else illegal or "none", *checkup.refusals],
        "Fallbacks": [f"{reason} ({count:,})" for reason, count in checkup.fallbacks.items()],
        "Same seed twice": [] if failed or checkup.repeats is None else [repeats],
        "Under env.run": checkup.kaggle_differences or ["no difference found"],
    }
    click.echo()
    for heading, lines in facts.items():
        for index, line in enumerate(lines):
            click.echo(f"{'' if index else heading + ':':<17}{line}")
    log = (failed or list(checkup.games.values()))[0].log.splitlines()
    if any(not line.startswith("[") for line in log) or any(line.startswith("[sandbox]") for line in log):
        click.echo("\nThe end of its log:\n" + "\n".join(f"  {line[:300]}" for line in log[-_LOG_LINES:]))

    again = "" if checkup.repeats is None else f"--seed {checkup.seed} plays these games again."
    if failure := next((seat.failure for seat in failed), None):
        click.secho(f"\nFailed {len(failed)} of {counted(len(checkup.games), 'game')}: {failure.message}", fg="red")
        click.echo("\n".join([*wrong_game_hint(game, failure.step, failure.message), again]))
    else:
        click.echo(
            f"\nIt finished every game{', but lost points to illegal actions' if illegal else ''}. {again}".rstrip()
        )
