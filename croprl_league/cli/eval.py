"""croprl eval: a round robin."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from croprl_league.cli import options as shared
from croprl_league.cli.output import warn, with_progress
from croprl_league.errors import InputError

if TYPE_CHECKING:
    from croprl_league.league.runs import Plan

_PLAN_OPTIONS = ("game", "variant", "players", "climate", "difficulty", "config", "seed")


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
@click.option("--replays", type=click.Choice(["all", "none"], case_sensitive=False), default="all", show_default=True)
@click.option("--resume", type=shared.FOLDER, metavar="DIR", help="Play only what an interrupted run is missing.")
@shared.json_option
def command(sources: tuple[str, ...], resume: Path | None, as_json: bool, **options: Any) -> None:
    """Rank bots in a round robin. With no BOT, the bundled bots play."""
    from croprl_league.cli import summary
    from croprl_league.games import load_game
    from croprl_league.league import preflight, runs
    from croprl_league.league.store import Store
    from croprl_league.runner.bots import load_bots

    with contextlib.ExitStack() as stack:
        if resume:
            store = stack.enter_context(Store(resume))
            plan, bots = runs.stored_plan(store), runs.reload_bots(store, sources)
            _refuse_changes(plan, resume, options)
        else:
            game = load_game(options["game"])
            sources = sources or tuple(game.bundled_bots())
            conditions, bots = shared.conditions_from(options, len(sources)), load_bots(sources, game)
            plan = runs.make_plan(conditions, sources, bots, options["episodes"], options["replays"] == "all")
            runs.check_unused(options["out"])
        with shared.executor_from(options) as executor:
            warn(preflight.warnings(bots, preflight.probe_bots(executor, plan.conditions, bots)))
            if not resume:
                store = stack.enter_context(runs.start_run(options["out"], plan, bots))
            try:
                for _ in with_progress(
                    runs.play_missing(store, bots, executor), len(plan.schedule()), store.count_games()
                ):
                    pass
            except BaseException as error:
                error.add_note(f"Finished games are kept. To go on: croprl eval --resume {store.folder}")
                raise
        summary.print_failures(store)
        if as_json:
            summary.print_run_json(store)
        else:
            summary.print_run(store)


def _refuse_changes(plan: "Plan", folder: Path, options: dict[str, Any]) -> None:
    """--resume may come with the first run's own options, but not with others."""
    context = click.get_current_context()
    given = {name for name in options if context.get_parameter_source(name) == ParameterSource.COMMANDLINE}
    if "out" in given and options["out"].resolve() != folder.resolve():
        raise InputError("--resume goes on in its own folder. Leave out --out.")
    if "episodes" in given and options["episodes"] != plan.episodes:
        raise InputError(f"{folder} was planned with --episodes {plan.episodes}. Leave it out, or start a new run.")
    if "replays" in given and (options["replays"] == "all") != plan.replays:
        raise InputError(f"{folder} was planned with other --replays. Leave it out, or start a new run.")
    if changed := [f"--{name}" for name in _PLAN_OPTIONS if name in given]:
        kept = {"game": plan.conditions.game, "players": plan.conditions.players, "seed": plan.conditions.seed}
        if "variant" in given:
            del kept["players"]
        again = shared.conditions_from(options | {key: kept[key] for key in kept.keys() - given}, len(plan.sources))
        if (given & {"variant", "climate", "difficulty", "config"} and again.climates != plan.conditions.climates) or (
            (again.game, again.players, again.seed)
            != (plan.conditions.game, plan.conditions.players, plan.conditions.seed)
        ):
            raise InputError(
                f"{folder} was planned with other settings. Leave out {', '.join(changed)}, or start a new run."
            )
