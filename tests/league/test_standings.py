import math
import random
from itertools import count

import numpy as np
import pytest
from scipy import stats

from croprl_league.league.results import formatting
from croprl_league.league.results.standings import ranking
from croprl_league.stats.bradley_terry import rate
from croprl_league.stats.outcomes import Outcomes
from tests.made_up import result, store_of


@pytest.fixture
def rank(tmp_path):
    folders = (tmp_path / str(n) for n in count())

    def rank(games):
        with store_of(next(folders), games) as store:
            return ranking(store)

    return rank


def duels(outcomes):
    """A game for each letter: a wins, b wins, or t for a tie."""
    return [result(seed, {"a": who != "b", "b": who != "a"}) for seed, who in enumerate(outcomes)]


def by_name(ranks):
    return {row.bot: row for row in ranks.standings}


def width(interval):
    return interval[1] - interval[0]


@pytest.mark.parametrize(("pattern", "odds"), [("aaab", 3), ("a" * 10 + "b", 10), ("at", 3), ("t", 1), ("ab", 1)])
def test_the_gap_is_elos_for_the_odds_with_a_tie_as_half(rank, pattern, odds):
    a, b = rank(duels(pattern * 300)).standings
    assert a.rating - b.rating == pytest.approx(400 * math.log10(odds), abs=0.6)
    assert a.rating + b.rating == pytest.approx(3000, abs=0.1)


def test_strength_carries_through_a_common_opponent(rank):
    games = [result(seed, {strong: seed % 4 > 0, weak: 0.5}) for seed in range(800) for strong, weak in ("ab", "bc")]
    ranks = rank(games)
    assert ranks.standings[0].rating - ranks.standings[2].rating == pytest.approx(400 * math.log10(9), abs=1)
    assert ranks.points.tolist() == [[0, 600, 0], [200, 0, 600], [0, 200, 0]]


def test_an_unbeaten_bot_is_finite_and_five_wins_prove_nothing(rank):
    few, many = rank(duels("a" * 5)), rank(duels("a" * 12))
    assert 1500 < few.standings[0].rating < many.standings[0].rating < 2500
    assert formatting.close_calls(few) == ["a and b can't be told apart yet."]  # equals do this once in 16
    assert formatting.close_calls(many) == []
    assert width(many.standings[0].rating_interval) > 200


def test_a_forfeit_is_below_any_score_and_level_with_another(rank):
    ranks = rank([result(seed, {"poor": -1e9, "x": None, "y": None}) for seed in range(4)])
    poor, x, y = ranks.standings
    assert ranks.points.tolist() == [[0, 4, 4], [0, 0, 2], [0, 2, 0]]
    assert (poor.bot, poor.wins, poor.failures) == ("poor", 4, 0)
    assert (x.rating, x.mean_score, x.score_interval, x.failures, x.wins) == (y.rating, None, None, 4, 0)


def test_nobody_wins_a_tie_or_a_game_that_all_forfeit(rank):
    ranks = rank([result(1, {"a": 5, "b": 5}), result(2, {"a": None, "b": None})])
    assert [(row.wins, row.rating) for row in ranks.standings] == [(0, 1500), (0, 1500)]


def test_clones_count_as_one_bot_and_are_not_rivals(rank):
    ranks = rank([result(1, [("a", 9), ("b", 5), ("a", 9), ("b", 1)])])
    assert ranks.points.tolist() == [[0, 4], [0, 0]]
    assert [(row.games, row.wins, row.mean_score) for row in ranks.standings] == [(1, 1, 9), (1, 0, 3)]


def test_solo_games_are_compared_in_the_same_world(rank):
    games = [
        result(seed, {bot: 1000 * seed + bonus + edge}, climate)
        for seed in range(10)
        for climate, bonus in (("lean", 0), ("rich", 500))
        for bot, edge in (("a", 1), ("b", 2))
    ]
    ranks = rank(games)
    assert [(row.bot, row.wins) for row in ranks.standings] == [("b", 20), ("a", 0)]
    assert [climate.mean_score for climate in ranks.standings[0].climates.values()] == [4502, 5002]


def test_one_bot_or_no_game_is_no_error(rank):
    (alone,) = rank([result(seed, {"a": seed}) for seed in range(3)]).standings
    assert (alone.rating, alone.wins, alone.mean_score) == (1500, 0, 1)
    assert rank([]).standings == []


def test_one_seed_gives_no_interval_however_many_games(rank):
    ranks = rank([result(7, {"a": 2 + n, "b": 1}) for n in range(50)])
    assert all(row.rating_interval is row.score_interval is None for row in ranks.standings)
    assert not ranks.told_apart(0, 1)


def test_bots_that_share_no_opponent_are_not_told_apart(rank):
    ranks = rank([result(seed, {x: seed % 5 > 0, y: 0.5}) for seed in range(200) for x, y in ("ab", "cd")])
    a, c, b, d = range(4)
    assert ranks.told_apart(a, b) and ranks.told_apart(c, d) and not ranks.told_apart(a, d)


def test_playing_a_seed_again_adds_no_certainty(rank):
    games = duels("aab" * 12)
    once, again = rank(games).standings[0], rank(games * 20).standings[0]
    assert width(again.rating_interval) == pytest.approx(width(once.rating_interval), rel=0.05)
    assert again.score_interval == pytest.approx(once.score_interval)


def test_the_interval_of_a_mean_is_students(rank):
    scores = np.random.default_rng(0).normal(100, 30, 12)
    row = by_name(rank([result(seed, {"a": score, "b": 0}) for seed, score in enumerate(scores.tolist())]))["a"]
    assert row.score_interval == pytest.approx(tuple(stats.ttest_1samp(scores, 0).confidence_interval()))


def test_the_order_of_games_and_seats_changes_nothing(rank):
    luck = random.Random(0)
    games = [
        result(luck.randrange(80), {bot: luck.choice([None, 1.0, luck.random()]) for bot in luck.sample("abcdefg", 4)})
        for _ in range(300)
    ]
    before = rank(games)
    luck.shuffle(games)
    for game in games:
        luck.shuffle(game.seats)
    assert rank(games).standings == before.standings


def test_intervals_cover_the_true_rating_when_a_seeds_games_agree():
    luck, strength = np.random.default_rng(0), np.array([-0.5, 0, 0.5])
    bot, seed = np.tile([0, 1, 0, 2, 1, 2] * 3, 15), np.repeat(np.arange(15), 18)
    covered = []
    for _ in range(150):
        score = (strength + luck.gumbel(size=(15, 3)))[seed, bot]  # Gumbel luck makes Bradley-Terry exact
        ratings = rate(Outcomes(np.arange(len(bot)) // 2, seed, bot, score, 3))
        covered += list(abs(ratings.rating - 1500 - strength * 400 / math.log(10)) <= ratings.margin)
    assert 0.92 <= np.mean(covered) <= 0.99


def test_a_bot_whose_score_never_moves_is_pointed_out(rank):
    ranks = rank([result(seed, {"busy": 4000 + seed, "idle": 3000}) for seed in range(3)])
    assert formatting.suspicions(ranks) == ["idle scored exactly 3,000 in every game. Is it doing anything?"]
    assert not formatting.suspicions(ranks, spared={"idle"})


@pytest.mark.parametrize(("wins", "losses"), [(19, 1), (16, 4), (9, 1), (8, 0)])
def test_a_clear_record_is_told_apart(rank, wins, losses):
    assert rank(duels("a" * wins + "b" * losses)).close_calls() == []


def test_the_lead_on_the_next_bot_is_the_paired_t_interval(rank):
    luck = np.random.default_rng(0)
    b = luck.normal(1000, 300, 12)
    a = b + luck.normal(50, 10, 12)
    games = [result(seed, {"a": a[seed].item(), "b": b[seed].item()}) for seed in range(12)]
    first, last = rank([*games, result(12, {"a": 1e9, "b": None})]).standings
    assert first.lead == pytest.approx((a - b).mean())
    assert first.lead_interval == pytest.approx(tuple(stats.ttest_rel(a, b).confidence_interval()))
    assert last.lead is last.lead_interval is None


def test_packed_seats_rank_as_the_rows_do(tmp_path, monkeypatch):
    luck = random.Random(0)
    games = [result(n, {bot: luck.random() for bot in luck.sample("abcd", 3)}, "xyz"[n // 9]) for n in range(25)]
    with store_of(tmp_path / "rows", games) as store:
        expected = ranking(store).standings
    monkeypatch.setattr("croprl_league.league.results.seats.PART_GAMES", 4)
    with store_of(tmp_path / "packed", games[:10]) as store:
        ranking(store)
        for number, game in enumerate(games[10:], 11):
            store.add_game(number, [1 + "abcd".index(seat.bot) for seat in game.seats], game)
            store.add_game(number, [1, 2, 3], game, series="other")
        assert ranking(store).standings == expected == ranking(store).standings
        assert store.db.execute("SELECT count(*) FROM packed_seats").fetchone() == (6,)
