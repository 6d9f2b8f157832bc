"""Claims a folder for new results, without ever overwriting anything."""

import contextlib
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import filelock

from croprl_league.errors import InputError
from croprl_league.league.store import FILE_NAME, REPORT_NAME, Store

RUNS_FOLDER = Path("runs")
_OUR_NAMES = (FILE_NAME, "replays", "logs", "pages", REPORT_NAME)


class FolderBusy(InputError):
    pass


def check_unused(folder: Path | None) -> None:
    """Raise unless a run can go in this folder without overwriting anything."""
    if folder and folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    if folder and (taken := [name for name in _OUR_NAMES if (folder / name).exists()]):
        way_out = f". An unfinished run goes on with --resume {folder}" if FILE_NAME in taken else ""
        raise InputError(f"{folder} already holds {taken[0]}. Choose another --out{way_out}.")


@contextlib.contextmanager
def new_store(folder: Path | None, game: str) -> Iterator[Store]:
    """A store to set up, in one transaction: in this folder, or else in a new one under runs/. It stays open.

    If setting up fails, the store is removed. With no plan, it could be neither resumed nor started again.
    """
    folder = _claim(folder)
    with contextlib.ExitStack() as undo:
        for suffix in "", "-wal", "-shm":
            undo.callback((folder / f"{FILE_NAME}{suffix}").unlink, missing_ok=True)
        store = undo.enter_context(Store(folder, create=True))
        with store.transaction():
            store.set_fact("game", game)
            yield store
        undo.pop_all()


@contextlib.contextmanager
def sole_player(folder: Path) -> Iterator[None]:
    """One process at a time may draw a folder's games. The system frees the lock however that one ends."""
    try:
        held = filelock.FileLock(folder / "ladder.lock").acquire(timeout=0)
    except filelock.Timeout:
        raise FolderBusy(f"Another croprl process is playing the games of {folder} already.") from None
    with held:
        yield


def _claim(folder: Path | None) -> Path:
    check_unused(folder)
    try:
        folder = folder or _dated_folder()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE_NAME).touch(exist_ok=False)
    except OSError as error:
        raise InputError(f"Can't write to {folder or RUNS_FOLDER}: {error.strerror}. Choose another --out.") from None
    return folder


def _dated_folder() -> Path:
    RUNS_FOLDER.mkdir(exist_ok=True)
    stamp = time.strftime("%Y-%m-%d-%H%M%S")
    for attempt in count(1):
        folder = RUNS_FOLDER / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            break
    return folder
