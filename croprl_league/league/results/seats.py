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
    parts, names = list[np.ndarray](), list[str]()
    query = "SELECT climates, seats FROM packed_seats WHERE series = ? ORDER BY after_game"
    for climates, packed in store.db.execute(query, (series,)).fetchall():
        parts.append(np.frombuffer(packed, SEAT))
        names = json.decode(climates)
    while True:
        after = int(parts[-1]["game"][-1]) if parts else 0
        seats, names, whole = _read_part(store, series, after, names)
        parts.append(seats)
        if not whole:
            return np.frombuffer(b"".join(part.data for part in parts), SEAT), names
        if not store.read_only:
            row = series, after, json.encode(names).decode(), seats.tobytes()
            store.db.execute("INSERT OR IGNORE INTO packed_seats VALUES (?, ?, ?, ?)", row)


def _read_part(store: Store, series: str, after: int, names: list[str]) -> tuple[np.ndarray, list[str], bool]:
    rows = store.db.execute(
        """SELECT game, number, seed, bot, coalesce(score, ?), slowest_step, illegal_actions, climate
           FROM (SELECT * FROM games WHERE id > ? AND +series = ? ORDER BY id LIMIT ?) JOIN seats ON game = id
           ORDER BY id""",
        (FORFEIT, after, series, PART_GAMES),
    )
    climates = {name: index for index, name in enumerate(names)}
    seats = np.fromiter(((*row[:-1], climates.setdefault(row[-1], len(climates))) for row in rows), SEAT)
    return seats, list(climates), len(np.unique(seats["game"])) == PART_GAMES
