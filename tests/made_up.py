"""Stores filled with games whose results a test chooses."""

from croprl_league.league.store import Store
from croprl_league.runner.results import Failure, Result, SeatResult


def result(seed, seats, climate="standard", accounts=None):
    """`seats` has (bot, score) pairs, or is a dict of them. A score of None is a forfeit."""
    played = []
    for bot, score in seats.items() if isinstance(seats, dict) else seats:
        status, failure = ("ERROR", Failure(1, "=It broke.")) if score is None else ("DONE", None)
        played.append(SeatResult(bot, "", score, status, failure, accounts=(accounts or {}).get(bot, {})))
    return Result(seed, climate, 1, played)


def store_of(folder, results):
    folder.mkdir(exist_ok=True)
    store, results = Store(folder, create=True), list(results)
    with store.transaction():
        ids = {bot: store.add_bot(bot, "") for bot in sorted({seat.bot for game in results for seat in game.seats})}
        for number, game in enumerate(results, 1):
            store.add_game(number, [ids[seat.bot] for seat in game.seats], game)
    return store
