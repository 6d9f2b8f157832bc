"""croprl eval: a round robin."""

from typing import Any

import click

from croprl_league.cli import options as shared

REPLAY_CHOICES = click.Choice(["all", "none"], case_sensitive=False)

resume_option = click.option(
    "--resume", type=shared.FOLDER, metavar="DIR", help="Play only what an interrupted run is missing."
)
diagnose_option = click.option("--diagnose", is_flag=True, help="Say where each bot's money went.")


@click.command("eval", epilog=shared.BOT_HELP)
@click.argument("sources", metavar="[BOT]...", nargs=-1)
@click.option(
    "--episodes",
    type=click.IntRange(1, 10**7),
    default=10,
    metavar="N",
    help="Games for each lineup and climate.  [default: 10]",
)
@shared.game_options
@shared.executor_options
@shared.out_option
@click.option("--replays", type=REPLAY_CHOICES, default="all", show_default=True)
@resume_option
@diagnose_option
@shared.json_option
def command(sources: tuple[str, ...], diagnose: bool, as_json: bool, **options: Any) -> None:
    """Rank bots in a round robin. With no BOT, the bundled bots play."""
    from croprl_league.cli import running, summary
    from croprl_league.games import load_game
    from croprl_league.league import runs
    from croprl_league.runner.bots import load_bots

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
