import errno
import sqlite3
import time
from collections import Counter

import pytest

from croprl_league.errors import RunnerError
from croprl_league.hosting.competition.seasons import get_season
from croprl_league.hosting.entrants import entries
from croprl_league.hosting.play import ladder
from croprl_league.hosting.records.leaderboard import leaderboard
from croprl_league.hosting.storage import creation, disk
from croprl_league.hosting.storage.database import League
from tests.leagues import MadeUp, enter, new_league, play, running, scoring, states, tables, until


def board(league):
    return leaderboard(league, get_season(league))


@pytest.mark.parametrize("variant", ["standard", "duel", "village", "solo"])
def test_the_best_bot_rises_and_totals_match_the_games(tmp_path, variant):
    with new_league(tmp_path, variant=variant, settle_games=40) as league:
        best, worst = enter(league, "Ants", scoring(9)), enter(league, "Bees", scoring(0))
        play(league)
        rows = board(league)
        assert (rows[0]["id"], rows[-1]["id"]) == (best, worst)
        assert (rows[0]["wins"], rows[0]["mean_score"], rows[-1]["wins"]) == (rows[0]["games"], 9, 0)
        assert {row["id"]: row["games"] for row in rows} == Counter(bot for table in tables(league) for bot in table)
        assert min(row["games"] for row in rows) >= 40


def test_teammates_never_meet_and_each_game_has_its_own_seed(league):
    pairs = [{enter(league, team, scoring(5)), enter(league, team, scoring(6))} for team in ("Ants", "Bees")]
    play(league, 150)
    assert len(tables(league)) == len({game.seed for game in league.games("season1")}) == 150
    assert max(len(pair & set(table)) for pair in pairs for table in tables(league)) == 1
    assert all(len(set(table)) == 4 for table in tables(league))


def test_a_newcomer_plays_first(league):
    play(league)
    before, newcomer = len(tables(league)), enter(league, "Ants", scoring(1))
    play(league)
    assert [newcomer in table for table in tables(league)[before:]] == [True] * 10


def test_a_forfeit_is_a_loss(league):
    bot = enter(league, "Ants", scoring(9))
    play(league, 0)
    play(league, 60, MadeUp(broken=["Ants/bot v1"]))
    last = board(league)[-1]
    assert (last["id"], last["failures"], last["mean_score"]) == (bot, last["games"], None)


def test_our_fault_is_played_again_and_counts_for_nothing(league):
    executor = MadeUp(faults=[RunnerError("a worker died")] * 2)
    play(league, 1, executor)
    assert executor.matches == [executor.matches[0]] * 3
    assert [row["games"] for row in board(league)] == [1] * 4 + [0] * (len(board(league)) - 4)
    with pytest.raises(RunnerError, match=r"failed 3 times\. a worker died"):
        play(league, 1, MadeUp(faults=[RunnerError("a worker died")] * 3))
    assert len(tables(league)) == 1


def test_a_server_outlasts_any_number_of_faults(league, monkeypatch):
    executor = MadeUp(faults=[RunnerError("no cluster")] * 10_000)
    with running(league, monkeypatch, executor) as playing:
        until(lambda: "no fault of the bots" in playing.notice)
        assert not tables(league)
        executor.faults = []
        until(lambda: tables(league) and not playing.notice)


def test_bots_that_always_break_the_runner_hold_up_nobody(league, monkeypatch):
    class Allergic(MadeUp):
        def play(self, match):
            self.faults = [RunnerError("it broke")] * match.bots[0].name.startswith("Ants")
            return super().play(match)

    breakers = [enter(league, "Ants", scoring(score)) for score in range(5)]
    good = enter(league, "Bees", scoring(1))
    with running(league, monkeypatch, Allergic()):
        monkeypatch.setattr(ladder, "_REST_SECONDS", 600)
        until(lambda: any(good in table for table in tables(league)))
    assert states(league, *breakers) == ["validating"] * 5


def test_a_crash_between_a_game_and_its_ratings_keeps_neither(league, monkeypatch):
    monkeypatch.setattr("croprl_league.hosting.competition.ladder_ratings.rate", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        play(league, 1)
    assert not tables(league)
    assert disk.kept_bytes(league) == 0


def test_settled_bots_play_on_at_the_set_pace(league, monkeypatch):
    creation.change_settings(league, {"games_per_hour": 0})
    play(league)
    settled = len(tables(league))
    with running(league, monkeypatch):
        time.sleep(0.3)
        assert len(tables(league)) == settled
        creation.change_settings(league, {"games_per_hour": 10**6})
        until(lambda: len(tables(league)) > settled)


def test_low_disk_pauses_play_and_uploads_until_there_is_room(league, monkeypatch):
    creation.change_settings(league, {"reserve_mb": 10**9})
    with running(league, monkeypatch) as playing:
        until(lambda: "Play is paused. The disk has" in playing.notice)
        with pytest.raises(ValueError, match="disk is nearly full"):
            enter(league, "Ants", scoring(1))
        assert not tables(league)
        creation.change_settings(league, {"reserve_mb": 0})
        until(lambda: tables(league) and not playing.notice)


def full_database():
    with sqlite3.connect(":memory:") as db, pytest.raises(sqlite3.OperationalError) as raised:
        db.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (x)")
    return raised.value


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), full_database()])
def test_a_game_that_meets_a_full_disk_is_stored_later(league, monkeypatch, error):
    def refuse(*_):
        raise error

    executor = MadeUp()
    with monkeypatch.context() as full:
        full.setattr(League, "_write", refuse)
        with running(league, monkeypatch, executor) as playing:
            until(lambda: "disk is full" in playing.notice)
            full.undo()
            until(lambda: tables(league) and not playing.notice)
    assert next(league.games("season1")).seed == executor.matches[0].seed


def test_too_few_sides_or_changed_rules_pause_play(league):
    for bot in list(entries.playing(league))[3:]:
        entries.set_bot_disabled(league, bot, True)
    with pytest.raises(RunnerError, match=r"needs 4 teams or house players .* there are 3"):
        play(league)
    league.db.execute("UPDATE seasons SET rules_version = '0.0.1'")
    with pytest.raises(RunnerError, match=r"began under rules 0\.0\.1"):
        play(league)
