import random

import pytest

from croprl_league.games import load_game
from croprl_league.league.comparison import SequentialTest, default_field
from croprl_league.league.conditions import choose_conditions
from croprl_league.league.results import formatting
from croprl_league.league.runs.plan import Question, make_plan
from croprl_league.league.runs.playing import start_run
from croprl_league.runner.bots.bot import load_bots, make_bot
from tests.made_up import result

NAMES = ["new", "old", "kind", "cruel"]


def compared(folder, score, by="score", pairs=200, order=list, players=2, names=NAMES):
    """`score(bot, table, luck)` makes up each seat's result; `luck` is the seed's."""
    conditions = choose_conditions(players=players, climates=["standard", "glut"], seed=1)
    bots = [make_bot(name, {}) for name in names]
    plan = make_plan(conditions, names, bots, pairs, False, Question(by, 0.02, relative=True))
    with start_run(folder, plan, bots) as store:
        for one in order(plan.schedule()):
            table, luck = [names[index] for index in one.seats], random.Random(one.seed).gauss(1000, 100)
            game = result(one.seed, {bot: score(bot, table, luck) for bot in table}, one.climate)
            store.add_game(one.number, [index + 1 for index in one.seats], game)
        return SequentialTest(store).comparison()


def gains_only_beside_kind(bot, table, luck):
    return luck + 50 * (table in (["new", "kind"], ["kind", "new"]) and bot == "new")


def test_it_stops_early_and_says_where_the_gain_is(tmp_path):
    found = compared(tmp_path, gains_only_beside_kind)
    assert found.verdict == "better" and found.no_worse and found.games < 200
    assert found.overall.score.difference == pytest.approx(25)
    assert found.overall.placing.difference == pytest.approx(-0.25)  # from a shared 1.5th place to first, half the time
    assert {name: part.score.difference for name, part in found.opponents.items()} == pytest.approx(
        {"kind": 50, "cruel": 0}
    )
    assert found.equal_seeds == found.opponents["cruel"].seeds
    assert [part.seeds for part in found.climates.values()] == [found.games / 4] * 2


def test_neither_the_order_of_finishing_nor_games_past_the_verdict_matter(tmp_path):
    found = compared(tmp_path / "a", gains_only_beside_kind)
    just_enough = compared(tmp_path / "b", gains_only_beside_kind, order=lambda games: list(games)[: found.games][::-1])
    assert just_enough == found


def test_a_missing_game_holds_the_verdict_back(tmp_path):
    found = compared(tmp_path, gains_only_beside_kind, order=lambda games: [one for one in games if one.number != 8])
    assert (found.verdict, found.games, found.no_worse) == ("undecided", 6, False)


def test_score_and_placing_may_disagree(tmp_path):
    def generous(bot, table, luck):
        return luck + ({"new": 100}.get(bot, 200) if "new" in table else 10 * (bot == "old"))

    by_score, by_placing = compared(tmp_path / "a", generous), compared(tmp_path / "b", generous, by="placing")
    assert (by_score.verdict, by_placing.verdict) == ("better", "worse")
    assert "opposite ways" in formatting.evidence(by_score)


@pytest.mark.parametrize("table", [{}, {"players": 1, "names": NAMES[:2]}], ids=["duel", "solo"])
def test_crashing_is_worse_than_the_worst_score(tmp_path, table):
    found = compared(tmp_path, lambda bot, _, luck: {"new": None, "old": -luck}.get(bot, luck), **table)
    assert found.verdict == "worse" and found.failures == {"new": found.games / 2, "old": 0}


def test_bots_that_play_alike_are_the_same_unless_the_cap_comes_first(tmp_path):
    found = compared(tmp_path / "a", lambda bot, table, luck: luck)
    assert found.verdict == "same" and found.no_worse and found.margin == pytest.approx(0.02 * found.overall.score.old)
    capped = compared(tmp_path / "b", lambda bot, table, luck: luck, pairs=3)
    assert (capped.verdict, capped.games, capped.overall.score.interval) == ("undecided", 6, None)


def test_the_default_field_leaves_out_the_contenders():
    game = load_game("croprl")
    field = default_field(game, load_bots(["baseline", "starter"], game))
    assert set(field) == set(game.bundled_bots()) - {"baseline", "starter"}
