"""croprl accounts: where the money went in one game."""

from pathlib import Path

import click

from croprl_league.cli import options as shared
from croprl_league.cli.printing.output import print_json, print_table
from croprl_league.errors import InputError


@click.command("accounts")
@click.argument("path", metavar="REPLAY", type=click.Path(path_type=Path))
@shared.json_option
def command(path: Path, as_json: bool) -> None:
    """Show where each seat's money came from and went, by playing a replay again."""
    from croprl_league.games import load_game
    from croprl_league.league.results.formatting import amount
    from croprl_league.league.results.statement import side_by_side
    from croprl_league.replays.replay import load_replay

    replay = load_replay(path)
    bookkeeping = load_game(replay.game).bookkeeping
    if not bookkeeping.sections:
        raise InputError(f"{path} is a game of {replay.game}, which keeps no accounts.")
    books = replay.accounts()
    if as_json:
        return print_json({"bots": replay.bots, "accounts": books})
    rows = []
    for title, lines in side_by_side(bookkeeping, books).items():
        rows += [[title], *([f"  {line.label}", *map(amount, line.amounts)] for line in lines)]
    print_table(["", *replay.bots], rows)
    click.echo(f"\n{bookkeeping.legend}")
