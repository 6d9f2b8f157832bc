"""Finished games, in SQLite. A local run and a hosted league keep theirs alike.

A folder holds results.sqlite, replays/ and logs/. A game's files are written before its rows, and its rows in one
transaction, so after any crash a game is either whole or absent.
"""

import contextlib
import os
import re
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Self, cast

import msgspec

from croprl_league.errors import InputError
from croprl_league.games import DEFAULT_GAME
from croprl_league.league.schema import APPLICATION_ID, MIGRATIONS
from croprl_league.runner.results import Failure, Result

FILE_NAME = "results.sqlite"
REPORT_NAME = "report.html"
MAIN_SERIES = "games"


class SeatDetails(msgspec.Struct, omit_defaults=True):
    failure: Failure | None = None
    illegal: dict[str, int] = {}
    accounts: dict[str, dict[str, float]] = {}
    log: str | None = None  # a path relative to the folder
    fallbacks: dict[str, int] = {}  # by reason


class StoredSeat(msgspec.Struct):
    bot_id: int
    bot: str
    score: float | None
    status: str
    slowest_step: float
    details: SeatDetails


class StoredGame(msgspec.Struct):
    id: int
    number: int
    seed: int
    climate: str
    steps: int
    replay: str | None  # a path relative to the folder
    seats: list[StoredSeat]


class Store:
    """One connection, for one thread."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, path = folder, folder / FILE_NAME
        if not create and not path.is_file():
            raise InputError(f"{folder} holds no results: there is no {FILE_NAME} in it.")
        if not create and not path.stat().st_size:
            raise InputError(f"{path} is empty: its results are lost. Put a backup in its place.")
        self.read_only = not create and not (os.access(folder, os.W_OK) and os.access(path, os.W_OK))
        self._held = contextlib.ExitStack()
        try:
            self.db = sqlite3.connect(self._copy(path) if self.read_only else path, timeout=30, isolation_level=None)
            self._held.callback(self.db.close)
            with self.migrating():
                self._migrate(path)
        except sqlite3.OperationalError:
            raise  # a full disk or a lock, not a bad file
        except sqlite3.DatabaseError as error:
            raise InputError(f"Can't open {path}: {error}.") from None

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside another transaction, it is a part of that one."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    @contextlib.contextmanager
    def migrating(self) -> Iterator[None]:
        """The only changes that a read-only store takes. They go to its private copy."""
        self.db.execute("PRAGMA query_only = OFF")
        try:
            yield
        finally:
            self.db.execute(f"PRAGMA query_only = {int(self.read_only)}")

    def require_writable(self) -> None:
        if self.read_only:
            raise InputError(f"{self.folder} is read-only. Make it writable, or use a copy.")

    def run_script(self, script: str) -> None:
        """Statements that each end a line. Unlike sqlite3's executescript, it stays inside an open transaction."""
        for statement in re.split(r";\s*$", script, flags=re.MULTILINE):
            self.db.execute(statement)

    def fact(self, name: str, kind: Any = Any) -> Any:
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return msgspec.json.decode(row[0], type=kind) if row else None

    def set_fact(self, name: str, value: Any) -> None:
        self.db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, msgspec.json.encode(value).decode()))

    @property
    def game(self) -> str:
        """Its name. A `play` of release 0.1.0 didn't keep it, and only the default game had accounts then."""
        return str(self.fact("game") or DEFAULT_GAME)

    def add_bot(self, name: str, digest: str) -> int:
        return cast(int, self.db.execute("INSERT INTO bots VALUES (NULL, ?, ?)", (name, digest)).lastrowid)

    def bot_names(self) -> dict[int, str]:
        return dict(self.db.execute("SELECT id, name FROM bots ORDER BY id"))

    def add_game(self, number: int, bot_ids: Sequence[int], result: Result, series: str = MAIN_SERIES) -> int | None:
        """Keep a result with its replay and logs. Returns the game's id, or None if it was there already."""
        stem = f"{'game' if series == MAIN_SERIES else series}-{number:05}"
        with self.transaction():
            if self.has_game(number, series):
                return None
            replay = self._write(f"replays/{stem}.json.gz", result.replay)
            row = series, number, result.seed, result.climate, result.steps, replay, time.time()
            game = self.db.execute("INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
            for index, (bot_id, seat) in enumerate(zip(bot_ids, result.seats, strict=True)):
                slug = re.sub(r"[^A-Za-z0-9_-]+", "_", seat.bot)[:40]
                log = self._write(f"logs/{stem}-seat{index}-{slug}.log", seat.log.encode())
                kept = SeatDetails(seat.failure, seat.illegal, seat.accounts, log, seat.fallbacks)
                details = msgspec.json.encode(kept).decode()
                figures = seat.score, seat.status, seat.slowest_step, sum(seat.illegal.values())
                self.db.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?)", (game, index, bot_id, *figures))
                self.db.execute("INSERT INTO seat_details VALUES (?, ?, ?)", (game, index, details))
                if seat.notes:
                    counts = sum(seat.fallbacks.values()), seat.prompt_tokens, seat.completion_tokens
                    self.db.execute("INSERT INTO noted_seats VALUES (?, ?, ?, ?, ?)", (game, index, *counts))
        return game

    def has_game(self, number: int, series: str = MAIN_SERIES) -> bool:
        return bool(self.db.execute("SELECT 1 FROM games WHERE series = ? AND number = ?", (series, number)).fetchone())

    def count_games(self, series: str = MAIN_SERIES) -> int:
        return int(self.db.execute("SELECT count(*) FROM games WHERE series = ?", (series,)).fetchone()[0])

    def last_number(self, series: str = MAIN_SERIES) -> int:
        return int(self.db.execute("SELECT max(number) FROM games WHERE series = ?", (series,)).fetchone()[0] or 0)

    def last_game(self) -> int:
        """The id of the game that was stored last, in any series, or 0."""
        return int(self.db.execute("SELECT max(id) FROM games").fetchone()[0] or 0)

    def games(self, series: str = MAIN_SERIES) -> Iterator[StoredGame]:
        """In the order of their numbers, one at a time."""
        return self.games_where("series = ?", series)

    def games_where(self, condition: str, *values: Any) -> Iterator[StoredGame]:
        """`condition` is our own SQL on the games table, `g`. Anything from outside goes in `values`."""
        rows = self.db.execute(
            f"""SELECT g.id, number, seed, climate, steps, replay, bot, name, score, status, slowest_step, details
                FROM games g JOIN seats s ON s.game = g.id JOIN seat_details USING (game, seat)
                JOIN bots ON bots.id = bot
                WHERE {condition} ORDER BY series, number, seat""",
            values,
        )
        for game, seats in groupby(rows, key=lambda row: row[:6]):
            stored: Any = [(*row[6:11], msgspec.json.decode(row[11], type=SeatDetails)) for row in seats]
            yield StoredGame(*game, [StoredSeat(*seat) for seat in stored])  # type: ignore[call-arg]

    def path(self, name: str | None) -> str | None:
        """The absolute path of a stored replay or log, if there is one."""
        return name and str(self.folder.absolute() / name)

    def close(self) -> None:
        self._held.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _copy(self, path: Path) -> Path:
        """SQLite writes beside a database even to read it."""
        folder = Path(self._held.enter_context(tempfile.TemporaryDirectory(prefix="croprl-")))
        for part in filter(Path.exists, (path, path.with_name(f"{FILE_NAME}-wal"))):
            shutil.copyfile(part, folder / part.name)
        return folder / FILE_NAME

    def _write(self, name: str, content: bytes | None) -> str | None:
        if not content:
            return None
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(".part")
        try:
            draft.write_bytes(content)
        except OSError:
            draft.unlink(missing_ok=True)
            raise
        os.replace(draft, path)
        return name

    def _migrate(self, path: Path) -> None:
        def pragma(name: str) -> int:
            return int(self.db.execute(f"PRAGMA {name}").fetchone()[0])

        if pragma("application_id") != APPLICATION_ID and pragma("schema_version"):
            raise InputError(f"{path} is not a database of CropRL League.")
        if pragma("user_version") > len(MIGRATIONS):
            raise InputError(f"{path} was written by a newer CropRL League. Upgrade to open it.")
        self.db.execute("PRAGMA synchronous = NORMAL")  # with WAL, safe from a crash without a flush for each game
        if pragma("user_version") < len(MIGRATIONS):
            self.db.execute("PRAGMA journal_mode = WAL")
            with self.transaction():
                for script in MIGRATIONS[pragma("user_version") :]:
                    self.run_script(script)
                self.db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                self.db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
