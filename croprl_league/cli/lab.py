"""croprl lab: one folder that rates all your versions."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from croprl_league.cli import options as shared

if TYPE_CHECKING:
    from croprl_league.api.lab import Lab

_folder_argument = click.argument("folder", metavar="DIR", type=shared.FOLDER)
_all_option = click.option("--all", "everyone", is_flag=True, help="List every bot, not only the top ones in play.")


@click.group("lab")
def command() -> None:
    """Keep all your versions in one folder, and rate them on one scale.

    Start with: croprl lab add DIR mybot.py
    """


@command.command(epilog=shared.BOT_HELP)
@_folder_argument
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option("--name", help="What to call it.  [default: its own name, with a number if that is taken]")
@click.option("--family", help="Members of one family don't share a table, and are shown as versions of one bot.")
@shared.game_options
@shared.executor_options
def add(folder: Path, bots: tuple[str, ...], **options: Any) -> None:
    """Keep a copy of each bot. The first time, this makes the lab, and its options fix the game."""
    for member in _lab(folder).add(bots, **shared.given(options)):
        click.echo(f"{member.name} is in {folder}" + f", in the family {member.family}" * bool(member.family) + ".")


@command.command()
@_folder_argument
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def retire(folder: Path, names: tuple[str, ...]) -> None:
    """Stop a bot playing, and keep its games. Adding it again brings it back."""
    for member in _lab(folder).retire(*names):
        click.echo(f"{member.name} is retired. Its games are kept.")


@command.command()
@_folder_argument
@click.option("--games", type=click.IntRange(1), metavar="N", help="[default: until newcomers are placed, or else 100]")
@click.option("--mix-families", is_flag=True, help="Let members of one family share a table.")
@click.option("--replays", type=click.Choice(["all", "none"], case_sensitive=False), help="[default: none]")
@shared.executor_options
@_all_option
@shared.json_option
def run(folder: Path, everyone: bool, as_json: bool, **options: Any) -> None:
    """Play what tells most: newcomers first, then the top and the uncertain."""
    from croprl_league.cli.printing.lab import print_lab

    print_lab(_lab(folder).run(**shared.given(options)), everyone, as_json)


@command.command()
@_folder_argument
@_all_option
@shared.json_option
def show(folder: Path, everyone: bool, as_json: bool) -> None:
    """Print the standings, progress over versions and any cycles, and write the report."""
    from croprl_league.cli.printing.lab import print_lab

    print_lab(_lab(folder), everyone, as_json)


@command.command()
@_folder_argument
@click.argument("name")
@click.option("--out", type=shared.FOLDER, metavar="PATH", help="A new .py, folder or .tar.gz.  [default: by its name]")
def export(folder: Path, name: str, out: Path | None) -> None:
    """Write a bot back out, as it was when it was added."""
    click.echo(_lab(folder).export(name, out))


def _lab(folder: Path) -> "Lab":
    from croprl_league.api.lab import Lab

    return Lab(folder)
