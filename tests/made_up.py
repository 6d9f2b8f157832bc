"""Stores and executors with games whose results a test chooses."""

import sqlite3
from concurrent.futures import Future
from contextlib import closing, suppress

import numpy as np

from croprl_league.config.climates import climate_name
from croprl_league.league.store import Store
from croprl_league.runner.bots.bot import make_bot
from croprl_league.runner.results import Failure, Probe, Result, SeatResult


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


def finish_times(folder):
    """Of the games that a folder holds now, by id."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{folder}/results.sqlite?mode=rw", uri=True)) as db:
        return dict(db.execute("SELECT id, finished_at FROM games"))
    return {}


def bot_of_strength(name, rating):
    return make_bot(name, {"main.py": f"def agent(obs): return 0  # {rating}".encode()})


class KnownStrengths:
    """An executor for `bot_of_strength`. Its luck is Gumbel's, so those strengths are the true ratings."""

    workers = 1

    def __init__(self):
        self.matches, self.during, self.bonus = [], {}, lambda bot, table: 0

    def play(self, match):
        self.matches.append(match)
        self.during.pop(len(self.matches), lambda: None)()
        names = [bot.name for bot in match.bots]
        luck = np.random.default_rng([match.seed, *"".join(names).encode()]).gumbel(0, 400 / np.log(10), len(names))
        skill = [float(bot.files["main.py"].split(b"#")[1]) + self.bonus(bot.name, names) for bot in match.bots]
        seats = zip(names, (luck + skill).tolist(), strict=True)
        return _done(result(match.seed, seats, climate_name(match.settings)))

    def probe(self, match):
        return _done(Probe())

    def close(self):
        pass


def _done(outcome):
    future = Future()
    future.set_result(outcome)
    return future
