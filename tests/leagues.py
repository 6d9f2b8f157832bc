"""Leagues for tests, with an executor that makes up its results so that no process need start."""

import gzip
import io
import json
import random
import re
import threading
import time
import zipfile
from concurrent.futures import Future
from contextlib import contextmanager

import pytest

from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import entries, submissions
from croprl_league.hosting.play import ladder
from croprl_league.hosting.play.ladder import Ladder
from croprl_league.hosting.records.leaderboard import leaderboard
from croprl_league.hosting.storage import creation
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.results import Failure, Result, SeatResult
from croprl_league.web.site.serving.server import Server

needs_confinement = pytest.mark.skipif(bool(sandbox_problem()), reason="Bots can't be confined here.")

CRASH = b"def agent(obs):\n    print('my private note')\n    raise KeyError('my secret plan')\n"


def scoring(score):
    """A real bot that waits, to which `MadeUp` gives this score."""
    return b"def agent(obs):\n    return 0  # scores %d\n" % score


def seconds_of(bot):
    """What `MadeUp` says that it took: as in a comment "# takes 240"."""
    said = re.search(rb"# takes (\d+)", bot.files["main.py"])
    return int(said[1]) if said else 0.01


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


class MadeUp:
    """A bot scores what its source says, and any other from 0 to 1. `CRASH` forfeits, as do the names in `broken`."""

    workers = 2

    def __init__(self, faults=(), broken=()):
        self.faults, self.broken, self.matches = list(faults), broken, []

    def play(self, match):
        self.matches.append(match)
        future, chance = Future(), random.Random(match.seed)
        if self.faults:
            future.set_exception(self.faults.pop())
            return future
        seats = [self._seat(bot, chance) for bot in match.bots]
        failures = [{"seat": at, "message": seat.failure.message} for at, seat in enumerate(seats) if seat.failure]
        info = {"seed": match.seed, "failures": failures, "padding": chance.randbytes(2000).hex()}
        replay = {"name": match.game, "configuration": {}, "info": info, "steps": [[{"observation": {}, "status": ""}]]}
        future.set_result(Result(match.seed, "standard", 1, seats, gzip.compress(json.dumps(replay).encode())))
        return future

    def close(self):
        pass

    def _seat(self, bot, chance):
        source = bot.files["main.py"]
        if source.startswith(CRASH) or bot.name in self.broken:
            return SeatResult(bot.name, bot.digest, None, "ERROR", Failure(1, "my secret plan"), log="my private note")
        said = re.search(rb"# scores (\d+)", source)
        seat = SeatResult(bot.name, bot.digest, int(said[1]) if said else chance.random(), "DONE")
        seat.log, seat.seconds = f"I am {bot.name}", seconds_of(bot)
        return seat


def new_league(folder, game="croprl", variant=None, configuration=None, **settings):
    proposal = seasons.Proposal(variant=variant, configuration=configuration or {})
    league = creation.found_league(folder, game, None, proposal)
    league.db.execute("PRAGMA synchronous = OFF")
    creation.change_settings(league, {"settle_games": 10, "final_games": 12, "reserve_mb": 1} | settings)
    return league


@pytest.fixture
def league(tmp_path):
    with new_league(tmp_path / "league") as league:
        yield league


def play(league, games=None, executor=None):
    """All that is due, or the validations and this many ladder games."""
    return list(Ladder(league.folder, lambda: executor or MadeUp()).catch_up(games))


def enter(league, team, source, filename="bot.py"):
    return submissions.submit_by_name(league, team, filename, source)["id"]


def until(condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.01)


@contextmanager
def running(league, monkeypatch, executor=None, spare=None):
    """The ladder, as a server runs it."""
    monkeypatch.setattr(ladder, "_REST_SECONDS", 0.05)
    monkeypatch.setattr(ladder, "_TICK_SECONDS", 0.01)
    playing = Ladder(league.folder, lambda: executor or MadeUp(), spare and (lambda _: spare))
    (thread := threading.Thread(target=playing.serve)).start()
    try:
        yield playing
    finally:
        playing.stop.set()
        thread.join()


@contextmanager
def live_site(league, url=None):
    """The real server on loopback, in this process, playing made-up games."""
    server = Server(league.folder, Ladder(league.folder, MadeUp), "127.0.0.1", 0, url)
    (thread := threading.Thread(target=server.run)).start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


def close(league):
    """Ends the season, and gives its final standings."""
    seasons.begin_closing(league)
    play(league, 0)
    return leaderboard(league, seasons.get_season(league))


def states(league, *bots):
    return [entries.get_entry(league, bot)["state"] for bot in bots]


def tables(league, series="season1"):
    return [[seat.bot_id for seat in game.seats] for game in league.games(series)]
