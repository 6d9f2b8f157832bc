"""croprl check: one bot's health."""

import sys
from typing import Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.output import print_json, print_table, warn
from croprl_league.league.wording import amount, label

_LOG_LINES = 15


@click.command("check", epilog=shared.BOT_HELP)
@click.argument("source", metavar="BOT")
@shared.game_options
@shared.executor_options
@shared.json_option
def command(source: str, as_json: bool, **options: Any) -> None:
    """Load a bot and play it in every climate. Exits with 1 if it fails a game."""
    from croprl_league.games import load_game
    from croprl_league.league.checking import check_bot
    from croprl_league.runner.bots import load_bot

    game = load_game(options["game"])
    options["climate"] = options["climate"] or tuple(game.climates)
    conditions, bot = shared.conditions_from(options, None), load_bot(source, game)
    with shared.executor_from(options) as executor:
        checkup = check_bot(executor, conditions, bot)
    failed = [seat for seat in checkup.games.values() if seat.failure]
    if as_json:
        print_json(checkup)
        sys.exit(1 if failed else 0)

    warn(checkup.warnings)
    rows = [(name, seat.status, amount(seat.score), sum(seat.illegal.values())) for name, seat in checkup.games.items()]
    print_table(["Climate", "Status", "Score", "Illegal actions"], rows, left=2)
    illegal = ", ".join(f"{label(reason)} {count:,}" for reason, count in checkup.illegal_actions.items())
    memory = (
        f"{checkup.peak_memory / 2**20:,.0f} MB with Python and its libraries" if checkup.peak_memory else "unknown"
    )
    click.echo(f"\nEntry point:     {checkup.entry_point}")
    click.echo(f"Slowest step:    {1000 * checkup.slowest_step:,.1f} ms")
    click.echo(f"Memory:          {memory}")
    click.echo(f"Illegal actions: {illegal or 'none'}")
    click.echo(
        f"Same seed twice: {'same score' if checkup.repeats else 'different scores, so comparisons need more games'}"
    )
    click.echo("Under env.run:   " + ("\n                 ".join(checkup.kaggle_differences) or "no difference found"))
    if log := (failed or list(checkup.games.values()))[0].log.splitlines():
        click.echo("\nThe end of its log:\n" + "\n".join(f"  {line[:300]}" for line in log[-_LOG_LINES:]))
    for message in dict.fromkeys(seat.failure.message for seat in failed if seat.failure):
        click.secho(f"\nFailed: {message}", fg="red")
    sys.exit(1 if failed else 0)
