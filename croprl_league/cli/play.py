"""croprl play: one game, as a page to open."""

from pathlib import Path
from typing import Any

import click

from croprl_league.cli import options as shared


@click.command("play", epilog=shared.BOT_HELP)
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--steps", type=int, metavar="N", help="Kaggle's episodeSteps: cut the game after N - 1 steps.")
@shared.game_options
@shared.permission_options
@shared.out_option
@shared.json_option
def command(bots: tuple[str, ...], steps: int | None, out: Path | None, as_json: bool, **options: Any) -> None:
    """Play one game and write its replay as a page. Bots sit in the order given; with no BOT, bundled bots play."""
    from croprl_league.api.playing import play_into_folder
    from croprl_league.cli.printing import summary

    summary.print_game(play_into_folder(bots, steps=steps, out=out, **shared.given(options)), as_json)
