import time
from collections import Counter
from itertools import islice

import pytest

from croprl_league.errors import InputError, RunnerError
from croprl_league.games import load_game
from croprl_league.hosting.competition import sanctions, seasons
from croprl_league.hosting.entrants import entries, submissions, teams
from croprl_league.hosting.errors import NotAllowed
from croprl_league.hosting.play.ladder import Ladder
from croprl_league.hosting.records.exports import league_tables
from croprl_league.hosting.records.leaderboard import leaderboard
from croprl_league.league.results.standings import standings
from tests.leagues import MadeUp, close, enter, new_league, play, running, scoring, tables, until


@pytest.mark.parametrize("variant", ["standard", "duel", "solo"])
def test_the_final_is_balanced_fresh_and_ranked_as_eval_ranks(tmp_path, variant):
    with new_league(tmp_path, variant=variant) as league:
        pair = {enter(league, "Ants", scoring(5)), enter(league, "Ants", scoring(6))}
        play(league)
        last_minute = enter(league, "Bees", scoring(9))
        rows = close(league)

        counts = Counter(bot for table in tables(league, "final1") for bot in table)
        assert counts.keys() == entries.playing(league).keys()
        assert 12 <= min(counts.values()) <= max(counts.values()) <= 15
        assert not any(pair <= set(table) for table in tables(league, "final1"))
        assert not {game.seed for game in league.games("final1")} & {game.seed for game in league.games("season1")}
        assert rows[0]["id"] == last_minute
        assert [(row["id"], row["rating"], row["rating_interval"]) for row in rows] == [
            (row.bot_id, row.rating, row.rating_interval) for row in standings(league, "final1")
        ]


def test_where_seats_differ_a_seed_is_played_from_each(tmp_path):
    with new_league(tmp_path, "kaggriculture") as league:
        close(league)
        games = {(game.seed, *(seat.bot_id for seat in game.seats)) for game in league.games("final1")}
        assert games
        assert games == {(seed, second, first) for seed, first, second in games}


def test_a_game_that_counts_no_illegal_actions_exports_no_count(tmp_path):
    with new_league(tmp_path, "kaggriculture") as league:
        play(league, 2)
        assert {row["illegal_actions"] for row in league_tables(league)["games"]} == {None}


def test_the_deadline_ends_submissions_and_closes_the_season(league):
    seasons.set_deadline(league, time.time() - 1)
    with pytest.raises(NotAllowed, match="closed to submissions"):
        enter(league, "Ants", scoring(1))
    play(league)
    assert seasons.get_season(league).state == "closed"
    assert not tables(league)


def begin_final(league, games=8):
    seasons.begin_closing(league)
    assert len(list(islice(Ladder(league.folder, MadeUp).catch_up(), games))) == games


@pytest.mark.parametrize("variant", ["standard", "duel", "solo"])
def test_a_team_disabled_during_the_final_costs_the_others_no_games(tmp_path, variant):
    with new_league(tmp_path, variant=variant) as league:
        cheat = enter(league, "Ants", scoring(9))
        begin_final(league, 12)
        before = len(tables(league, "final1"))
        sanctions.disable_team(league, 1, True)
        rows = close(league)
        assert not any(cheat in table for table in tables(league, "final1")[before:])
        clean = Counter(bot for table in tables(league, "final1") if cheat not in table for bot in table)
        assert {row["id"]: row["games"] for row in rows} == clean
        assert clean.keys() == entries.playing(league).keys()
        assert min(clean.values()) >= 12


@pytest.mark.parametrize("variant", ["standard", "solo"])
def test_a_team_enabled_during_the_final_gets_its_games(tmp_path, variant):
    with new_league(tmp_path, variant=variant) as league:
        late = enter(league, "Ants", scoring(9))
        play(league, 0)
        sanctions.disable_team(league, 1, True)
        begin_final(league)
        sanctions.disable_team(league, 1, False)
        first = close(league)[0]
        assert (first["id"], first["games"]) == (late, 12)


def test_a_final_pauses_when_the_rules_change(league, monkeypatch):
    begin_final(league)
    played = len(tables(league, "final1"))
    with monkeypatch.context() as upgrade, pytest.raises(RunnerError, match=r"final round .* these are 9\.0\.0"):
        upgrade.setattr(type(load_game("croprl")), "version", "9.0.0")
        play(league)
    assert (len(tables(league, "final1")), seasons.get_season(league).state) == (played, "final")
    assert min(row["games"] for row in close(league)) >= 12


def test_a_season_with_too_few_sides_says_how_to_go_on(league):
    for bot in list(entries.playing(league))[3:]:
        entries.set_bot_disabled(league, bot, True)
    with pytest.raises(RunnerError, match="enable a team or a bot that is disabled, or set a new deadline"):
        close(league)
    seasons.set_deadline(league, time.time() + 1000)
    enter(league, "Ants", scoring(1))
    assert len(close(league)) == 4


def test_an_upload_that_came_in_time_is_waited_for_and_plays_the_final(league, monkeypatch):
    team, deadline = teams.add_team(league, "Ants"), time.time() - 1
    with running(league, monkeypatch) as ladder:
        ladder.uploading = lambda: True
        seasons.set_deadline(league, deadline)
        until(lambda: seasons.get_season(league).state == "closing")
        time.sleep(0.2)
        with pytest.raises(NotAllowed, match="closed to submissions"):
            submissions.submit(league, team, "late.py", scoring(8), sent_at=deadline + 0.1)
        bot = submissions.submit(league, team, "bot.py", scoring(9), sent_at=deadline - 2)["id"]
        ladder.uploading = lambda: False
        until(lambda: seasons.get_season(league).state == "closed")
    assert leaderboard(league, seasons.get_season(league))[0]["id"] == bot


def test_a_new_season_starts_afresh_and_the_old_stays_frozen(league):
    bot = enter(league, "Ants", scoring(9))
    with pytest.raises(InputError, match="not over"):
        seasons.open_season(league, seasons.Proposal())
    frozen = close(league)
    second = seasons.open_season(league, seasons.Proposal(variant="WILD-MARKET-GLUT"))
    assert (second.name, second.variant) == ("Season 2", "wild-market-glut")
    assert {(row["games"], row["rating"]) for row in leaderboard(league, second)} == {(0, 1500)}
    play(league, 20, executor := MadeUp())
    assert {match.settings["marketClimate"] for match in executor.matches} == {"glut"}
    assert any(bot in table for table in tables(league, "season2"))
    assert leaderboard(league, seasons.get_season(league, 1)) == frozen


@pytest.mark.parametrize(("text", "reason"), [("soon", "Can't read"), ("2001-01-01", "passed"), ("2999-01-01", "far")])
def test_bad_deadlines(text, reason):
    with pytest.raises(InputError, match=reason):
        seasons.parse_deadline(text)


def test_deadlines_keep_their_offset_and_a_date_means_its_end():
    assert seasons.parse_deadline("2100-01-01T05:30+05:30") == 4102444800
    assert seasons.parse_deadline("2100-01-01") == seasons.parse_deadline("2100-01-01 23:59:59")
    assert seasons.parse_deadline("None") is None
