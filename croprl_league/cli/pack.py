"""croprl pack: a bot as submission.tar.gz."""

import sys
from dataclasses import asdict
from typing import Any

import click

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import print_json, print_table

BOT_FAILED = 1


@click.command("pack", epilog=shared.BOT_HELP)
@click.argument("bot", metavar="BOT")
@click.option("--out", metavar="FILE", help="Where to write it.  [default: submission.tar.gz]")
@click.option("--no-game-test", is_flag=True, help="Pack it without playing a game.")
@shared.game_options
@shared.permission_options
@shared.json_option
def command(bot: str, no_game_test: bool, as_json: bool, **options: Any) -> None:
    """Build submission.tar.gz from the files that a bot uses, and prove it by a game under Kaggle's env.run."""
    from rich.filesize import decimal

    from croprl_league.api.packing import ProofError, pack
    from croprl_league.league.results.formatting import amount
    from croprl_league.text import printable

    try:
        package = pack(bot, game_test=not no_game_test, **shared.given(options))
    except ProofError as error:
        click.echo(error, err=True)
        sys.exit(BOT_FAILED)
    if as_json:
        return print_json(asdict(package) | {"path": str(package.path.absolute())})
    print_table(["File", "Size"], [(printable(name), decimal(size)) for name, size in package.files.items()])
    if package.steps is not None:
        click.echo(f"\nUnpacked, it played {package.steps} steps under env.run, and scored {amount(package.score)}.")
    click.echo(f"Wrote {package.path} ({decimal(package.size)}, hash {package.digest[:12]}).")
