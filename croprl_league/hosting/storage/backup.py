"""A copy of a league as it was at one moment, taken while it runs. The copy is a league's folder, ready to serve."""

import contextlib
import shutil
import sqlite3
import tempfile
from pathlib import Path

from croprl_league.errors import InputError
from croprl_league.hosting.storage.database import League
from croprl_league.hosting.storage.disk import files_of
from croprl_league.league.store import FILE_NAME


def copy_database(league: League, path: Path) -> None:
    """All but replays and games' logs. It is read in one transaction, which holds up no writer."""
    with contextlib.closing(sqlite3.connect(path)) as copy:
        league.db.backup(copy)


def back_up(league: League, destination: Path) -> None:
    if destination.exists():
        raise InputError(f"{destination} exists already. A backup goes into a new folder.")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=destination.parent, prefix=".backup-")
    except OSError as error:
        raise InputError(f"Can't write to {destination.parent}: {error.strerror}.") from None
    with scratch:
        draft = Path(scratch.name, "league")  # renamed into place, so it is whole or absent
        draft.mkdir(mode=0o700)
        copy_database(league, draft / FILE_NAME)
        with League(draft) as copy:
            for game in copy.games_where("g.id IN (SELECT game FROM kept_files)"):
                for name in files_of(game):
                    (draft / name).parent.mkdir(exist_ok=True)
                    with contextlib.suppress(FileNotFoundError):  # pruned since
                        shutil.copyfile(league.folder / name, draft / name)
        draft.rename(destination)
