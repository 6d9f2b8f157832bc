"""A league's folder: the store of games, with the league's own tables in the same database."""

import errno
import sqlite3
from pathlib import Path
from typing import Any

import msgspec

from croprl_league.errors import InputError, command_line
from croprl_league.games.interface import Json
from croprl_league.hosting.storage.schema import MIGRATIONS
from croprl_league.hosting.storage.settings import Settings
from croprl_league.league.store import FILE_NAME, Store

_VERSION = "league_format_version"


class League(Store):
    """One connection, for one thread. Each commit is on the disk before it returns."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        """With `create`, the caller goes on to `migrate`, in the transaction that founds the league."""
        path = folder / FILE_NAME
        if not create and not path.is_file():
            raise InputError(f"{folder} holds no league. To make one: {command_line('league', 'init', folder)}")
        if not create and not path.stat().st_size:
            raise InputError(
                f"{path} is empty, so the league's results are gone from it. To restore the league, "
                "delete that file, put a backup in its folder, and serve the folder again."
            )
        super().__init__(folder, create)
        self.db.execute("PRAGMA synchronous = FULL")
        try:
            if self.founded:
                self.migrate()
            elif not create:
                raise InputError(f"{folder} holds results, but not those of a league. Choose another folder.")
        except BaseException:
            self.close()
            raise

    @property
    def founded(self) -> bool:
        return self.fact(_VERSION) is not None

    @property
    def settings(self) -> Settings:
        settings: Settings = self.fact("settings", Settings) or Settings()
        return settings

    def migrate(self) -> None:
        version = self.fact(_VERSION) or 0
        if version > len(MIGRATIONS):
            raise InputError(f"{self.folder} was written by a newer CropRL League. Upgrade to open it.")
        if version < len(MIGRATIONS):
            with self.migrating(), self.transaction():
                for script in MIGRATIONS[self.fact(_VERSION) or 0 :]:
                    self.run_script(script)
                self.set_fact(_VERSION, len(MIGRATIONS))

    def rows(self, query: str, *values: Any) -> list[Json]:
        cursor = self.db.execute(query, values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def bulk(self, columns: str, source: str, *values: Any) -> list[list[Any]]:
        """Many rows, in no order, fetched in one step.

        sqlite3 gives up the interpreter's lock for each row, and waits its turn again whenever another thread is busy.
        """
        packed = self.value(f"SELECT json_group_array(json_array({columns})) FROM {source}", *values)
        return msgspec.json.decode(packed, type=list[list[Any]])

    def value(self, query: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.db.execute(query, values).fetchall()
        return rows[0][0] if rows else None


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, sqlite3.OperationalError):
        return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
