"""croprl compare: is the new bot better than the old one?"""

import sys
from typing import Any

import click

from croprl_league.cli import options as shared
from croprl_league.errors import InputError

FAILED_THE_GATE = 1


@click.command("compare", cls=shared.WithField, epilog=shared.BOT_HELP)
@click.argument("contenders", metavar="NEW OLD", nargs=-1)
@click.option("--against", multiple=True, metavar="BOT...", help="The field.  [default: the other bundled bots]")
@click.option(
    "--by", type=click.Choice(["score", "placing"], case_sensitive=False), help="What decides.  [default: score]"
)
@click.option(
    "--margin", metavar="X|X%", help="A smaller difference counts as none.  [default: 2% of OLD's score, or 0.1 places]"
)
@click.option(
    "--max-games", type=click.IntRange(2, 10**6), metavar="N", help="Stop here if undecided.  [default: 2000]"
)
@click.option(
    "--require",
    type=click.Choice(["better", "no-worse"], case_sensitive=False),
    help="Exit with 1 unless this is shown.  [default: only if NEW is worse]",
)
@shared.run_options(replays="none")
def command(contenders: tuple[str, ...], require: str | None, diagnose: bool, as_json: bool, **options: Any) -> None:
    """Find out if NEW is better than OLD. Both play the same seeds, seats and field until a sequential test decides."""
    from croprl_league.api.comparing import compare
    from croprl_league.cli.printing import summary

    if len(contenders) > 2:
        raise InputError("Give two bots, and then any field: croprl compare NEW OLD --against BOT...")
    result = compare(*contenders, **shared.given(options))
    summary.print_comparison(result, diagnose, as_json)
    gates = {None: result.verdict != "worse", "better": result.verdict == "better", "no-worse": result.no_worse}
    sys.exit(0 if gates[require] else FAILED_THE_GATE)
