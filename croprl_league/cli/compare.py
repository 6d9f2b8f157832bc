"""croprl compare: is the new bot better than the old one?"""

import math
import sys
from typing import TYPE_CHECKING, Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.eval import run_options
from croprl_league.errors import InputError

if TYPE_CHECKING:
    from croprl_league.league.runs import Plan
    from croprl_league.runner.bots.bot import Bot

FAILED_THE_GATE = 1
_DEFAULT_MARGINS = {"score": "2%", "placing": "0.1"}


class _WithField(click.Command):
    """Lets --against take every word up to the next option, which click's own options can't."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread, in_field = list[str](), False
        for word in args:
            if word.startswith("-"):
                in_field = word.partition("=")[0] == "--against"
            elif in_field and spread[-1] != "--against":
                spread.append("--against")
            spread.append(word)
        return super().parse_args(ctx, spread)


@click.command("compare", cls=_WithField, epilog=shared.BOT_HELP)
@click.argument("contenders", metavar="NEW OLD", nargs=-1)
@click.option("--against", multiple=True, metavar="BOT...", help="The field.  [default: the other bundled bots]")
@click.option(
    "--by",
    type=click.Choice(list(_DEFAULT_MARGINS), case_sensitive=False),
    default="score",
    show_default=True,
    help="What decides.",
)
@click.option(
    "--margin", metavar="X|X%", help="A smaller difference counts as none.  [default: 2% of OLD's score, or 0.1 places]"
)
@click.option(
    "--max-games",
    type=click.IntRange(2, 10**6),
    default=2000,
    metavar="N",
    help="Stop here if undecided.  [default: 2000]",
)
@click.option(
    "--require",
    type=click.Choice(["better", "no-worse"], case_sensitive=False),
    help="Exit with 1 unless this is shown.  [default: only if NEW is worse]",
)
@run_options(replays="none")
def command(contenders: tuple[str, ...], require: str | None, diagnose: bool, as_json: bool, **options: Any) -> None:
    """Find out if NEW is better than OLD. Both play the same seeds, seats and field until a sequential test decides."""
    from croprl_league.cli import running
    from croprl_league.cli.printing import summary
    from croprl_league.league.comparison import Trial

    if len(contenders) != 2 and (contenders or not options["resume"]):
        raise InputError("Give two bots, and then any field: croprl compare NEW OLD --against BOT...")
    plan, bots = _resumed(contenders, options) if options["resume"] else _planned(contenders, options)
    with running.played(plan, bots, options, lambda store, *rest: Trial(store).play(*rest)) as store:
        summary.print_failures(store)
        result = summary.print_comparison(store, diagnose, as_json)
    gates = {None: result.verdict != "worse", "better": result.verdict == "better", "no-worse": result.no_worse}
    sys.exit(0 if gates[require] else FAILED_THE_GATE)


def _planned(contenders: tuple[str, ...], options: dict[str, Any]) -> tuple["Plan", list["Bot"]]:
    from croprl_league.games import load_game
    from croprl_league.league import runs
    from croprl_league.league.comparison import default_field
    from croprl_league.runner.bots.bot import load_bots

    game = load_game(options["game"])
    question = runs.Question(options["by"], *_margin(options["margin"] or _DEFAULT_MARGINS[options["by"]]))
    field = options["against"] or default_field(game, load_bots(contenders, game))
    conditions = shared.conditions_from(options, 1 + len(field))
    if conditions.players == 1 and (options["against"] or question.by == "placing"):
        raise InputError("A solo game has no field and no placing. Leave out --against and --by.")
    sources = [*contenders, *field] if conditions.players > 1 else contenders
    bots, pairs = load_bots(sources, game), options["max_games"] // 2
    return runs.make_plan(conditions, sources, bots, pairs, options["replays"] == "all", question), bots


def _resumed(contenders: tuple[str, ...], options: dict[str, Any]) -> tuple["Plan", list["Bot"]]:
    from croprl_league.cli import running
    from croprl_league.league.runs import stored_plan
    from croprl_league.league.store import Store

    def planned(plan: "Plan") -> dict[str, Any]:
        assert plan.question
        by, margin, relative = plan.question.by, plan.question.margin, plan.question.relative
        unchanged = options["margin"] and _margin(options["margin"]) == (margin, relative)
        as_typed = options["margin"] if unchanged else f"{100 * margin:g}%" if relative else f"{margin:g}"
        most = options["max_games"] if options["max_games"] // 2 == plan.episodes else 2 * plan.episodes
        return {"max_games": most, "by": by, "margin": as_typed}

    with Store(options["resume"]) as store:
        stored = stored_plan(store).sources
    sources = [*(contenders or stored[:2]), *(options["against"] or stored[2:])]
    return running.resumed(options["resume"], sources, options, planned)


def _margin(text: str) -> tuple[float, bool]:
    """The number, and whether it is a fraction."""
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise InputError(f"--margin takes a number that is 0 or more, such as 500 or 2%, not {text!r:.40}.")
    return (value / 100, True) if text.endswith("%") else (value, False)
