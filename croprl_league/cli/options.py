"""Options that several commands share. league/options.py says what they mean."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from croprl_league.seeds import MAX_SEED

Function = TypeVar("Function", bound=Callable[..., Any])

BOT_HELP = """A BOT is a .py file or a notebook; a folder, .tar.gz or .zip with main.py; a bundled bot's name; or the
URL of a Kaggle HTTP agent. mybot.py@RISK=0.3 sets its constants, and game.json.gz@seat=1 is a recorded player."""

FOLDER = click.Path(path_type=Path)


def all_of(*options: Callable[[Function], Function]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


game_options = all_of(
    click.option("--game", help="croprl (the default), kaggriculture, or another of Kaggle's games."),
    click.option("--variant", help="Seats and settings by name, as in manifest.json: duel, village, solo, ..."),
    click.option("--players", type=click.IntRange(min=1), help="Seats in each game."),
    click.option("--climate", multiple=True, help="A climate's name or file, or all. Repeat it, or use commas."),
    click.option("--difficulty", help="easy, medium or hard."),
    click.option("--config", metavar="JSON|FILE", help="Settings, such as '{\"maxMonths\": 24}'."),
    click.option("--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="Makes the games repeatable."),
)

permission_options = all_of(
    click.option("--env", multiple=True, metavar="NAME[=VALUE]", help="Pass this variable to every bot. Repeatable."),
    click.option("--trust", multiple=True, metavar="BOT", help="Don't confine this one bot. Repeatable."),
    click.option("--no-sandbox", is_flag=True, help="Don't confine any bot. Only for bots that you trust."),
)

machine_options = all_of(
    click.option("--workers", type=click.IntRange(1, 1024), metavar="N", help="Games at once.  [default: one a core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster, such as tls://host:8786."),
)

executor_options = all_of(machine_options, permission_options)

out_option = click.option("--out", type=FOLDER, metavar="DIR", help="Where results go.  [default: new, under runs/]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and nothing else.")


def keeping_options(replays: str) -> Callable[[Function], Function]:
    """Those of a run's folder. `replays` is the default of --replays."""
    choices = click.Choice(["all", "none"], case_sensitive=False)
    return all_of(
        out_option,
        click.option("--replays", type=choices, help=f"Which to keep.  [default: {replays}]"),
        click.option("--resume", type=FOLDER, metavar="DIR", help="Go on with a run: play only what it is missing."),
    )


def run_options(replays: str) -> Callable[[Function], Function]:
    """What `eval` and `compare` both take."""
    diagnose = click.option("--diagnose", is_flag=True, help="Say where each bot's money went.")
    return all_of(game_options, executor_options, keeping_options(replays), diagnose, json_option)


class WithField(click.Command):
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


def given(options: dict[str, Any]) -> Any:
    """Those that the user typed, as keywords for a public function."""
    return {name: value for name, value in options.items() if value is not None and value is not False and value != ()}
