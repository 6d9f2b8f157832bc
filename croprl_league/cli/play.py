"""croprl play: one game, as a page to open."""

from pathlib import Path
from typing import Any

import click

from croprl_league.cli import options as shared
from croprl_league.web.human import is_human


@click.command("play", epilog=shared.BOT_HELP)
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@click.option("--steps", type=int, metavar="N", help="Kaggle's episodeSteps: cut the game after N - 1 steps.")
@shared.game_options
@shared.permission_options
@shared.out_option
@shared.json_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="With human: the port on 127.0.0.1.  [default: any]",
)
@click.option("--open/--no-open", "launch", default=True, help="With human: open the game in a browser.")
def command(
    bots: tuple[str, ...], steps: int | None, out: Path | None, as_json: bool, port: int, launch: bool, **options: Any
) -> None:
    """Play one game and write its replay as a page. Bots sit in the order given; with no BOT, bundled bots play.

    Write human as a BOT to take that seat yourself, in the browser.
    """
    if any(map(is_human, bots)):
        from croprl_league.cli.human import play_in_browser

        return play_in_browser(bots, steps, out, as_json, port, launch, shared.given(options))
    from croprl_league.api.playing import play_into_folder
    from croprl_league.cli.printing import summary

    summary.print_game(play_into_folder(bots, steps=steps, out=out, **shared.given(options)), as_json)
