"""croprl eval: a round robin, or a gauntlet."""

from typing import Any

import click

from croprl_league.cli import options as shared


@click.command("eval", cls=shared.WithField, epilog=shared.BOT_HELP)
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--against", multiple=True, metavar="BOT...", help="A field that each BOT plays, on the same seeds.")
@click.option(
    "--episodes", type=click.IntRange(1, 10**7), metavar="N", help="Games for each lineup and climate.  [default: 10]"
)
@shared.run_options(replays="all")
def command(bots: tuple[str, ...], diagnose: bool, as_json: bool, **options: Any) -> None:
    """Rank bots in a round robin or a gauntlet. With no BOT, the bundled bots play."""
    from croprl_league.api.runs import evaluate
    from croprl_league.cli.printing import summary

    summary.print_run(evaluate(bots, **shared.given(options)), diagnose, as_json)
