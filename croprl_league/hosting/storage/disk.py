"""Keeps replays and logs within the organiser's cap, and watches the disk. Results are never pruned."""

import shutil
from collections.abc import Sequence

from croprl_league.hosting.storage.database import League
from croprl_league.league.store import StoredGame
from croprl_league.runner.limits import MEGABYTE
from croprl_league.runner.results import Result

_KEPT = "kept_bytes"
_PRUNED_AT_ONCE = 200  # games; a lowered cap must not hold up play or uploads


def keep_game(league: League, series: str, number: int, bots: Sequence[int], result: Result) -> int | None:
    """`Store.add_game`, with its files counted."""
    with league.transaction():
        game = league.add_game(number, bots, result, series)
        if game is not None and (size := len(result.replay or b"") + sum(len(s.log.encode()) for s in result.seats)):
            league.db.execute("INSERT INTO kept_files VALUES (?, ?)", (game, size))
            league.set_fact(_KEPT, kept_bytes(league) + size)
    return game


def kept_bytes(league: League) -> int:
    return int(league.fact(_KEPT) or 0)


def files_of(game: StoredGame) -> list[str]:
    return [name for name in (game.replay, *(seat.details.log for seat in game.seats)) if name]


def prune(league: League) -> None:
    """Oldest first. Files go before their rows change, so that this frees space even on a full disk."""
    excess, pruned = kept_bytes(league) - league.settings.replay_mb * MEGABYTE, {}
    if excess <= 0:
        return
    for row in league.rows("SELECT game, bytes FROM kept_files ORDER BY game LIMIT ?", _PRUNED_AT_ONCE):
        if excess > 0:
            (game,) = league.games_where("g.id = ?", row["game"])
            for name in files_of(game):
                (league.folder / name).unlink(missing_ok=True)
            excess -= row["bytes"]
            pruned[game.id] = row["bytes"]
    with league.transaction():
        ids = [(game,) for game in pruned]
        league.db.executemany("UPDATE games SET replay = NULL WHERE id = ?", ids)
        league.db.executemany("UPDATE seat_details SET details = json_remove(details, '$.log') WHERE game = ?", ids)
        league.db.executemany("DELETE FROM kept_files WHERE game = ?", ids)
        league.set_fact(_KEPT, kept_bytes(league) - sum(pruned.values()))


def free_bytes(league: League) -> int:
    return shutil.disk_usage(league.folder).free


def disk_problem(league: League, needed: int = 0) -> str | None:
    free, reserve = free_bytes(league) // MEGABYTE, league.settings.reserve_mb
    if free - needed // MEGABYTE >= reserve:
        return None
    return f"The disk has {free:,} MB free, and the league keeps {reserve:,} MB in reserve."
