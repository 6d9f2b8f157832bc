"""croprl eval: a round robin."""

from collections.abc import Callable
from typing import Any

import click

from croprl_league.cli import options as shared


def run_options(replays: str) -> Callable[[shared.Function], shared.Function]:
    """What `eval` and `compare` both take. `replays` is the default of --replays."""
    choices = click.Choice(["all", "none"], case_sensitive=False)
    return shared.all_of(
        shared.game_options,
        shared.executor_options,
        shared.out_option,
        click.option("--replays", type=choices, default=replays, show_default=True),
        click.option(
            "--resume", type=shared.FOLDER, metavar="DIR", help="Play only what an interrupted run is missing."
        ),
        click.option("--diagnose", is_flag=True, help="Say where each bot's money went."),
        shared.json_option,
    )


@click.command("eval", epilog=shared.BOT_HELP)
@click.argument("sources", metavar="[BOT]...", nargs=-1)
@click.option(
    "--episodes",
    type=click.IntRange(1, 10**7),
    default=10,
    metavar="N",
    help="Games for each lineup and climate.  [default: 10]",
)
@run_options(replays="all")
def command(sources: tuple[str, ...], diagnose: bool, as_json: bool, **options: Any) -> None:
    """Rank bots in a round robin. With no BOT, the bundled bots play."""
    from croprl_league.cli import running
    from croprl_league.cli.printing import summary
    from croprl_league.games import load_game
    from croprl_league.league import runs
    from croprl_league.runner.bots.bot import load_bots

    if options["resume"]:
        plan, bots = running.resumed(options["resume"], sources, options, lambda plan: {"episodes": plan.episodes})
    else:
        game = load_game(options["game"])
        sources = sources or tuple(game.bundled_bots())
        conditions, bots = shared.conditions_from(options, len(sources)), load_bots(sources, game)
        plan = runs.make_plan(conditions, sources, bots, options["episodes"], options["replays"] == "all")
    with running.played(plan, bots, options, runs.play_missing) as store:
        summary.print_failures(store)
        summary.print_run(store, diagnose, as_json)
