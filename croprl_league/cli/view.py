"""croprl view: a replay as a page."""

import sys
import tempfile
from pathlib import Path

import click

from croprl_league.errors import InputError
from croprl_league.new_files import new_file


@click.command("view")
@click.argument("replay", type=click.Path(path_type=Path))
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="Where the page goes.  [default: a temporary file]"
)
@click.option(
    "--open/--no-open", "launch", default=None, help="Open it in a browser.  [default: when run in a terminal]"
)
@click.option(
    "--review", "seat", type=click.IntRange(0), metavar="SEAT", help="Show this seat's mistakes too (CropRL)."
)
def command(replay: Path, out: Path | None, launch: bool | None, seat: int | None) -> None:
    """Watch a replay (.json or .json.gz). Writes one page that needs no network, and prints its path."""
    import webbrowser

    from croprl_league.replays.replay import load_replay

    if replay.is_dir():
        raise InputError(f"{replay} is a folder. Give one of the files in its replays/, or open its report.html.")
    if seat is None:
        page = load_replay(replay).page(file_name=replay.name)
    else:
        from croprl_league.api.reviewing import review  # it loads the compiled rules

        page = review(replay, seat).page(replay.name)
    out = out or Path(tempfile.mkdtemp(prefix="replay-"), f"{replay.name.split('.')[0]}.html")
    with new_file(out) as file:
        file.write(page)
    click.echo(out)
    if sys.stdout.isatty() if launch is None else launch:
        webbrowser.open(out.absolute().as_uri())
