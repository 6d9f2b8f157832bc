"""croprl tune: better values for a bot's constants."""

import re
from typing import TYPE_CHECKING, Any

import click

from croprl_league.cli import options as shared
from croprl_league.errors import command_line

if TYPE_CHECKING:
    from croprl_league.api.tuning import Tuning


class _WithParameters(shared.WithField):
    """Lets --param take every NAME=... that follows it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            follows_one = spread[-2:-1] == ["--param"] or (spread and spread[-1].startswith("--param="))
            spread += ["--param", word] if follows_one and re.match(r"\w[\w.]*=", word) else [word]
        return super().parse_args(ctx, spread)


@click.command("tune", cls=_WithParameters, epilog=shared.BOT_HELP)
@click.argument("bot", required=False)
@click.option(
    "--param",
    multiple=True,
    metavar="NAME=LOW:HIGH...",
    help="A constant and its range. Also NAME=LOW:HIGH:log, and NAME=A,B,C for choices.",
)
@click.option("--against", multiple=True, metavar="BOT...", help="The field.  [default: the other bundled bots]")
@click.option(
    "--by", type=click.Choice(["score", "placing"], case_sensitive=False), help="What to improve.  [default: score]"
)
@click.option(
    "--max-games", type=click.IntRange(16, 10**6), metavar="N", help="In all, the final test too.  [default: 2000]"
)
@shared.game_options
@shared.executor_options
@shared.out_option
@click.option("--resume", type=shared.FOLDER, metavar="DIR", help="Go on with a run, with more --max-games if given.")
@shared.json_option
def command(as_json: bool, **options: Any) -> None:
    """Search for better values of a bot's constants. Tests the winner on new seeds, and writes it to DIR/best.py."""
    import msgspec

    from croprl_league.api.tuning import tune
    from croprl_league.cli.printing.output import print_json
    from croprl_league.league.store import REPORT_NAME

    run = tune(**shared.given(options))
    if as_json:
        paths = {"folder": str(run.folder.absolute()), "report": str(run.folder.absolute() / REPORT_NAME)}
        return print_json(msgspec.structs.asdict(run.result) | paths)
    _print_outcome(run)
    click.echo(f"Results: {run.folder} (--seed {run.seed} repeats this run)\nReport:  {run.folder / REPORT_NAME}")


def _print_outcome(run: "Tuning") -> None:
    from croprl_league.cli.printing.output import print_table
    from croprl_league.league.results.formatting import amount
    from croprl_league.text import printable

    found = run.result
    rows = [
        [
            *(printable(str(cell)) for cell in (one.parameter, one.searched, one.original, one.winner)),
            amount(one.gain, "+"),
        ]
        for one in found.parameters
    ]
    print_table(["parameter", "searched", "original", "winner", f"likely gain in {found.by}"], rows, left=2)
    click.secho(f"\n{found.headline}", bold=True)
    if found.evidence:
        click.echo(found.evidence)
    if found.verdict == "undecided" and found.test and run.test:
        more = command_line("compare", "--resume", run.test.folder, "--max-games", 4 * found.test.games)
        click.echo(f"More games may settle it: {more}")
    holds = " (the original)" * (found.verdict in ("worse", "unchanged"))
    click.echo(f"\nBot:     {run.best and run.folder / run.best.name}{holds}")
