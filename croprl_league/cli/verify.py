"""croprl verify: does a replay follow from its own actions?"""

import sys
from pathlib import Path

import click

from croprl_league.errors import InputError

DOES_NOT_HOLD = 1


@click.command("verify")
@click.argument("paths", metavar="REPLAY...", nargs=-1, required=True, type=click.Path(path_type=Path))
def command(paths: tuple[Path, ...]) -> None:
    """Play a replay's recorded actions again and confirm every step. Exits with 1 if any differs."""
    from croprl_league.replays.replay import load_replay

    status = 0
    for path in paths:
        replay = load_replay(path)
        try:
            mismatch = replay.verify()
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if mismatch:
            status = DOES_NOT_HOLD
        click.echo(f"{path}: {mismatch}" if mismatch else f"{path}: all {len(replay)} steps confirmed.")
    sys.exit(status)
