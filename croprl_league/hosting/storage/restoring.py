"""Turns the database that the organiser's page gave as a backup into a league again, whatever the file is called."""

import contextlib
import shutil
import tempfile
import time
from pathlib import Path

from croprl_league.errors import InputError
from croprl_league.hosting.storage.database import League
from croprl_league.hosting.storage.disk import files_of
from croprl_league.league.store import FILE_NAME


def folder_for(place: Path) -> Path:
    """The league's folder, where the user may have named a backup itself. That gets a folder beside it."""
    if not place.is_file():
        return place
    if place.name == FILE_NAME:
        return place.parent
    if place.suffix.lower() != ".sqlite":
        raise InputError(f"{place} is a file. Give a league's folder, or a backup, whose name ends in .sqlite.")
    return place.with_suffix("")


def find_backup(place: Path) -> Path | None:
    """The backup to restore, if `place` is one or holds one, and has not been restored already."""
    if (folder_for(place) / FILE_NAME).exists():
        return None
    found = [place] if place.is_file() else sorted(place.glob("*.sqlite"))
    if len(found) > 1:
        names = ", ".join(path.name for path in found)
        raise InputError(f"{place} holds several backups: {names}. Rename the one to restore to {FILE_NAME}.")
    return found[0] if found else None


def restore(backup: Path, folder: Path) -> None:
    """The backup stays as it is. Files of games that came after it are set aside, or new games would replace them."""
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".new-") as draft:
            shutil.copyfile(backup, Path(draft, FILE_NAME))
            _set_aside(folder, _files_listed(Path(draft), backup))
            Path(draft, FILE_NAME).rename(folder / FILE_NAME)
    except OSError as error:
        raise InputError(f"Can't restore {backup} into {folder}: {error.strerror}.") from None


def _files_listed(draft: Path, backup: Path) -> set[str]:
    with contextlib.suppress(InputError), League(draft) as league:
        return {name for game in league.games_where("g.id IN (SELECT game FROM kept_files)") for name in files_of(game)}
    raise InputError(f"{backup} is not a whole backup of a league, or is from a newer version. Try another.")


def _set_aside(folder: Path, listed: set[str]) -> None:
    aside = folder / time.strftime("after-the-backup-%Y%m%d-%H%M%S")
    for path in [*folder.glob("replays/*"), *folder.glob("logs/*"), *folder.glob(f"{FILE_NAME}-*")]:
        if (name := path.relative_to(folder).as_posix()) not in listed:
            (aside / name).parent.mkdir(parents=True, exist_ok=True)
            path.rename(aside / name)
