"""A series' seats as one array.

SQLite hands over about a million rows a second, so a long series is also kept in packed parts. Games are only ever
added, so a part never goes stale.
"""

import numpy as np
from msgspec import json

from croprl_league.league.store import Store
from croprl_league.stats.placings import FORFEIT

SEAT = np.dtype(
    [
        ("game", "<i8"),
        ("number", "<i8"),
        ("seed", "<i8"),
        ("bot", "<i4"),
        ("score", "<f8"),
        ("slowest_step", "<f8"),
        ("illegal_actions", "<i4"),
        ("climate", "<i4"),  # an index into the names
    ]
)
PART_GAMES = 5000


def read_seats(store: Store, series: str) -> tuple[np.ndarray, list[str]]:
    """The seats in the order of their games' ids, and the climates' names."""
    pack_seats(store, series)
    query = "SELECT last_game, climates, seats FROM packed_seats WHERE series = ? ORDER BY last_game"
    parts = store.db.execute(query, (series,)).fetchall()
    after, climates = parts[-1][:2] if parts else (0, "[]")
    rest, names = _read_rows(store, series, after, climates, games=-1)
    return np.frombuffer(b"".join([*(part[2] for part in parts), rest.data]), SEAT), names


def pack_seats(store: Store, series: str) -> None:
    """Pack every whole part that is not packed yet."""
    query = "SELECT last_game, climates FROM packed_seats WHERE series = ? ORDER BY last_game DESC LIMIT 1"
    waiting = "SELECT count(*) FROM (SELECT 1 FROM games WHERE id > ? AND +series = ? LIMIT ?)"
    while not store.read_only:
        after, climates = store.db.execute(query, (series,)).fetchone() or (0, "[]")
        if store.db.execute(waiting, (after, series, PART_GAMES)).fetchone()[0] < PART_GAMES:
            return
        seats, names = _read_rows(store, series, after, climates, PART_GAMES)
        row = series, int(seats["game"][-1]), json.encode(names).decode(), seats.tobytes()
        store.db.execute("INSERT OR IGNORE INTO packed_seats VALUES (?, ?, ?, ?)", row)


def _read_rows(store: Store, series: str, after: int, names: str, games: int) -> tuple[np.ndarray, list[str]]:
    """Up to `games` games, or all for -1, with ids above `after`. `names` is JSON of the climates before them."""
    rows = store.db.execute(
        """SELECT game, number, seed, bot, coalesce(score, ?), slowest_step, illegal_actions, climate
           FROM (SELECT * FROM games WHERE id > ? AND +series = ? ORDER BY id LIMIT ?) JOIN seats ON game = id
           ORDER BY id""",
        (FORFEIT, after, series, games),
    )
    climates = {name: index for index, name in enumerate(json.decode(names))}
    seats = np.fromiter(((*row[:-1], climates.setdefault(row[-1], len(climates))) for row in rows), SEAT)
    return seats, list(climates)
