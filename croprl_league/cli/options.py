"""Options that several commands share, and what they mean."""

import os
from collections.abc import Callable
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from croprl_league.errors import InputError
from croprl_league.seeds import MAX_SEED

if TYPE_CHECKING:
    from croprl_league.league.conditions import Conditions
    from croprl_league.league.executors.interface import Executor

Function = TypeVar("Function", bound=Callable[..., Any])

BOT_HELP = """A BOT is a .py file; a folder, .tar.gz or .zip with main.py; a bundled bot's name; or the URL of a Kaggle
HTTP agent."""

FOLDER = click.Path(path_type=Path)


def all_of(*options: Callable[[Function], Function]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


game_options = all_of(
    click.option("--game", default="croprl", help="croprl (the default), kaggriculture, or another of Kaggle's games."),
    click.option("--variant", help="Seats and settings by name, as in manifest.json: duel, village, solo, ..."),
    click.option("--players", type=click.IntRange(min=1), help="Seats in each game."),
    click.option("--climate", multiple=True, help="A climate's name or file, or all. Repeat it, or use commas."),
    click.option("--difficulty", help="easy, medium or hard."),
    click.option("--config", metavar="JSON|FILE", help="Settings, such as '{\"maxMonths\": 24}'."),
    click.option("--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="Makes the games repeatable."),
)

sandbox_option = click.option("--no-sandbox", is_flag=True, help="Don't confine bots. Only for bots that you trust.")

machine_options = all_of(
    click.option("--workers", type=click.IntRange(1, 1024), metavar="N", help="Games at once.  [default: one a core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster, such as tls://host:8786."),
)

executor_options = all_of(machine_options, sandbox_option)

out_option = click.option("--out", type=FOLDER, metavar="DIR", help="Where results go.  [default: new, under runs/]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and nothing else.")


def config_from(options: dict[str, Any]) -> dict[str, Any]:
    """What --config holds."""
    from croprl_league.config.resolve import as_mapping
    from croprl_league.config.validation import json_or_file

    return dict(as_mapping(json_or_file(options["config"] or "{}", "--config")))


def conditions_from(options: dict[str, Any], bot_count: int | None, **settings: Any) -> "Conditions":
    """From `game_options`. Each of `settings` that is not None goes on top of --config."""
    from croprl_league.league.conditions import choose_conditions

    given = config_from(options)
    settings["difficulty"] = options["difficulty"] and options["difficulty"].lower()
    climates = [
        name.strip() for text in options["climate"] for name in ([text] if os.path.isfile(text) else text.split(","))
    ]
    return choose_conditions(
        options["game"],
        bot_count=bot_count,
        players=options["players"],
        variant=options["variant"],
        climates=climates,
        configuration={**given, **{key: value for key, value in settings.items() if value is not None}},
        seed=options["seed"],
    )


def executor_from(options: dict[str, Any]) -> "closing[Executor]":
    """From `executor_options`, or from `sandbox_option` alone."""
    from croprl_league.league.executors.local import LocalExecutor
    from croprl_league.runner.process.child import sandbox_problem

    sandbox = not options["no_sandbox"]
    if options.get("scheduler"):
        return closing(cluster_from(options, sandbox))
    if sandbox and (problem := sandbox_problem()):
        click.echo(
            f"Bots each get a process but are not confined ({problem}), so run only bots that you trust.", err=True
        )
        sandbox = False
    return closing(LocalExecutor(options.get("workers", 1), sandbox))


def cluster_from(options: dict[str, Any], sandbox: bool) -> "Executor":
    """From `machine_options`, when they name a scheduler."""
    if options["workers"]:
        raise InputError("With --scheduler, the cluster's size decides how many games run at once. Drop --workers.")
    if not find_spec("distributed"):
        raise InputError("--scheduler needs Dask: pip install 'croprl-league[cluster]'")
    from croprl_league.league.executors.cluster import ClusterExecutor

    return ClusterExecutor(options["scheduler"], sandbox)
