"""Slow bots hold up only their own team."""

from collections import Counter
from concurrent.futures import Future

import pytest

from croprl_league.hosting.entrants import entries, validation
from croprl_league.hosting.play import pools
from croprl_league.hosting.play.shares import Shares
from croprl_league.hosting.storage import creation
from tests.leagues import MadeUp, enter, play, running, scoring, seconds_of, states, tables, until


def taking(seconds, score=1):
    return scoring(score) + b"# takes %d\n" % seconds


class Pool(MadeUp):
    """It plays `workers` games at once, in order, and a game with a slow bot never ends."""

    def __init__(self, workers):
        super().__init__()
        self.workers, self.stuck, self.probes = workers, [], []

    def probe(self, match):
        self.probes.append(match)

    def play(self, match):
        if len(self.stuck) >= self.workers or max(map(seconds_of, match.bots)) > 100:
            self.stuck.append(match)
            return Future()
        return super().play(match)


@pytest.fixture(autouse=True)
def never_settled(league):
    creation.change_settings(league, {"settle_games": 10**6})


def test_the_ladder_and_validations_go_on_beside_slow_bots(league, monkeypatch):
    slow = [enter(league, team, taking(240, score)) for team in ("Ants", "Bees") for score in (1, 2)]
    play(league, 0)
    waiting = [enter(league, team, taking(240, score)) for team in ("Cats", "Dogs") for score in (1, 2)]
    main, spare = Pool(2), Pool(11)
    with running(league, monkeypatch, main, spare):
        until(lambda: len(tables(league)) > 20)
        quick = enter(league, "Eels", scoring(1))
        until(lambda: any(quick in table for table in tables(league)))
        assert [validation.queue_places(league)[bot] for bot in waiting] == [0, 1, 0, 2]
    assert not main.stuck
    assert len(spare.stuck) == 3  # a validation for each of two teams, and one ladder game
    assert states(league, *slow) == ["active"] * 4


def test_a_spare_worker_is_started_before_it_is_needed(league, monkeypatch):
    monkeypatch.setattr(pools, "_LONG_SECONDS", 0)
    enter(league, "Ants", taking(240))
    with running(league, monkeypatch, Pool(2), spare := Pool(11)):
        until(lambda: len(tables(league)) > 20)
    assert len(spare.probes) == 1


def test_a_bot_that_turns_slow_after_its_validation_blocks_nobody(league, monkeypatch):
    play(league, 50)
    turncoat = enter(league, "Ants", taking(240))
    play(league, 0)
    league.db.execute("UPDATE entries SET seconds = 0")
    monkeypatch.setattr(pools, "OVERDUE_SECONDS", 0.05)
    main = Pool(2)
    with running(league, monkeypatch, main, Pool(11)):
        until(lambda: len(tables(league)) > 80)
    assert len(main.stuck) >= 2
    assert not any(turncoat in table for table in tables(league))


def test_slow_teams_get_equal_time_not_equal_games(league):
    slowest, slow = enter(league, "Ants", taking(240)), [enter(league, "Bees", taking(60, score)) for score in (1, 2)]
    play(league, 0)
    play(league, 600)
    games = Counter(bot for table in tables(league) for bot in table)
    assert games[slowest] > 10
    assert 60 * sum(games[bot] for bot in slow) == pytest.approx(240 * games[slowest], rel=0.15)


def test_a_class_of_nothing_but_slow_bots_plays(league):
    for house in entries.house_players(league):
        entries.set_bot_disabled(league, house["id"], True)
    for number in range(4):
        enter(league, f"Team {number}", taking(30 * (number + 1)))
    play(league, 0), play(league, 10)
    assert len(tables(league)) == 10


def test_a_side_may_use_its_share_of_the_workers():
    now = [0.0]
    shares, used = Shares(lambda: now[0]), 0
    for now[0] in range(3600):
        shares.drain(workers=2, sides=20)
        while shares.affords(1, 5):
            shares.charge(1, 5)
            used += 5
    assert used == pytest.approx(3600 * 2 / 20, rel=0.03)
    assert shares.affords(1, 0.5)
