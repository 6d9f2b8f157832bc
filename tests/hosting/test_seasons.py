import time
from collections import Counter
from itertools import islice

import pytest

from croprl_league.errors import InputError
from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import entries
from croprl_league.hosting.errors import NotAllowed
from croprl_league.hosting.play.ladder import Ladder
from croprl_league.hosting.records.leaderboard import leaderboard
from croprl_league.league.results.standings import standings
from tests.leagues import MadeUp, enter, new_league, play, scoring, tables


def close(league):
    seasons.begin_closing(league)
    play(league)
    return leaderboard(league, seasons.get_season(league))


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


def test_the_deadline_ends_submissions_and_closes_the_season(league):
    seasons.set_deadline(league, time.time() - 1)
    with pytest.raises(NotAllowed, match="closed to submissions"):
        enter(league, "Ants", scoring(1))
    play(league)
    assert seasons.get_season(league).state == "closed"
    assert not tables(league)


def test_an_interrupted_final_goes_on_without_a_disabled_bot(league):
    cheat = enter(league, "Ants", scoring(9))
    seasons.begin_closing(league)
    assert len(list(islice(Ladder(league.folder, MadeUp).catch_up(), 8))) == 8
    drawn = {seed for (seed,) in league.db.execute("SELECT seed FROM fixtures")}
    before = len(tables(league, "final1"))
    entries.set_bot_disabled(league, cheat, True)
    rows = close(league)
    later = list(league.games("final1"))[before:]
    assert later
    assert all(game.seed in drawn and cheat not in [seat.bot_id for seat in game.seats] for game in later)
    assert cheat not in [row["id"] for row in rows]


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
