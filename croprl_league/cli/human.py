"""croprl play human: the part of `play` in which a person has a seat."""

import contextlib
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from croprl_league.api.human import host_game
from croprl_league.cli.printing import summary
from croprl_league.cli.review import print_mistakes
from croprl_league.league.options import Options


def play_in_browser(
    bots: Sequence[str], steps: int | None, out: Path | None, as_json: bool, port: int, launch: bool, options: Options
) -> None:
    say = partial(click.echo, err=as_json)
    game = host_game(bots, steps, out, port, launch, say, options)
    summary.print_game(game.run, as_json)
    say(f"Review: {game.page}\n")
    if not as_json:
        print_mistakes(game.review)
    if sys.stdout.isatty():
        say("The page stays up until you press Ctrl-C.")
        with contextlib.suppress(KeyboardInterrupt):
            while True:
                time.sleep(60)
