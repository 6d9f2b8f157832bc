"""What `eval` and `compare` share: starting a run or taking one up again, and playing it."""

import contextlib
import shlex
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import warn, with_progress
from croprl_league.errors import InputError
from croprl_league.league import preflight, runs
from croprl_league.league.executors.interface import Executor
from croprl_league.league.store import Store
from croprl_league.runner.bots.bot import Bot

_SETTINGS = {"variant", "climate", "difficulty", "config"}
_KEPT = ("game", "players", "seed")


def _given_options() -> set[str]:
    context = click.get_current_context()
    return {name for name in context.params if context.get_parameter_source(name) == ParameterSource.COMMANDLINE}


def resumed(
    folder: Path, sources: Sequence[str], options: dict[str, Any], planned: Callable[[runs.Plan], dict[str, Any]]
) -> tuple[runs.Plan, list[Bot]]:
    """--resume may come with the first run's own options, but not with others.

    `planned` gives the values that the command's own options had.
    """
    given = _given_options()
    with Store(folder) as store:
        plan = runs.stored_plan(store)
        if plan.command != click.get_current_context().command.name:
            raise InputError(f"{folder} is a run of {plan.command}. Use: croprl {plan.command} --resume {folder}")
        bots = runs.reload_bots(store, sources)
    if "out" in given and options["out"].resolve() != folder.resolve():
        raise InputError("--resume goes on in its own folder. Leave out --out.")
    for name, value in (planned(plan) | {"replays": "all" if plan.replays else "none"}).items():
        if name in given and options[name] != value:
            flag = f"--{name.replace('_', '-')}"
            raise InputError(f"{folder} was planned with {flag} {value}. Leave it out, or start a new run.")

    kept = {name: getattr(plan.conditions, name) for name in _KEPT}
    assumed = {name: kept[name] for name in kept.keys() - given - ({"players"} if "variant" in given else set())}
    if changed := sorted(given & {*_SETTINGS, *_KEPT}):
        again = shared.conditions_from(options | assumed, len(bots))
        other_settings = given & _SETTINGS and again.climates != plan.conditions.climates
        if other_settings or any(getattr(again, name) != value for name, value in kept.items()):
            flags = ", ".join(f"--{name}" for name in changed)
            raise InputError(f"{folder} was planned with other settings. Leave out {flags}, or start a new run.")
    return plan, bots


@contextlib.contextmanager
def played(
    plan: runs.Plan,
    bots: Sequence[Bot],
    options: dict[str, Any],
    play: Callable[[Store, Sequence[Bot], Executor], Iterator[int]],
) -> Iterator[Store]:
    """The run's store, once `play` has ended."""
    resume = options["resume"]
    if not resume:
        runs.check_unused(options["out"])
    with contextlib.ExitStack() as stack:
        with shared.executor_from(options) as executor, ThreadPoolExecutor(1) as background:
            background.submit(import_module, "croprl_league.web.report")  # scipy loads while the workers do
            warn(preflight.warnings(bots, preflight.probe_bots(executor, plan.conditions, bots)))
            store = stack.enter_context(Store(resume) if resume else runs.start_run(options["out"], plan, bots))
            stack.enter_context(_telling_how_to_resume(plan, store))
            for _ in with_progress(play(store, bots, executor), len(plan.schedule()), store.count_games()):
                pass
        yield store


@contextlib.contextmanager
def _telling_how_to_resume(plan: runs.Plan, store: Store) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        folder = shlex.quote(str(store.folder))
        error.add_note(f"Finished games are kept. To go on: croprl {plan.command} --resume {folder}")
        raise
