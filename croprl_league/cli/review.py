"""croprl review: a farm's costliest decisions."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import print_json, print_table
from croprl_league.errors import command_line

if TYPE_CHECKING:
    from croprl_league.api.reviewing import Review

_SHOWN = 10


@click.command("review")
@click.argument("replay", type=click.Path(path_type=Path))
@click.option("--seat", type=click.IntRange(0), required=True, metavar="S", help="Whose decisions, from 0.")
@shared.json_option
def command(replay: Path, seat: int, as_json: bool) -> None:
    """Find a farm's costliest decisions in a game of CropRL, and what was better."""
    from croprl_league.api.reviewing import review

    found = review(replay, seat)
    if as_json:
        return print_json({"seat": seat, "bot": found.replay.bots[seat], "mistakes": found.mistakes})
    print_mistakes(found)
    if found.mistakes:
        click.echo(f"To watch them: {command_line('view', replay, '--review', seat)}")


def print_mistakes(found: "Review") -> None:
    bot, shown = found.replay.bots[found.seat], found.mistakes[:_SHOWN]
    if not shown:
        return click.echo(f"{bot} made no mistake that stands out from the noise.")
    print_table(
        ["Played", "Better", "Step", "Month", "Cost", "95%"],
        [(one.played, one.better, one.step, one.month, f"{one.cost:,}", f"±{one.margin:,}") for one in shown],
        left=2,
    )
    more = f" These are the costliest of {len(found.mistakes)}." * (len(found.mistakes) > _SHOWN)
    click.echo(f"\nA cost is the score that {bot} could expect to lose, on what it knew then.{more}")
