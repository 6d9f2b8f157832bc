"""The balance benchmark measures what it says it does."""

import numpy as np
import pytest

from benchmarks.balance import exploits, variations
from benchmarks.balance.__main__ import main
from benchmarks.balance.adversary.search import ADVERSARIES, Adversary, search
from benchmarks.balance.contests import RELEASED, firsts
from benchmarks.balance.estimates import Estimate, above, below, mean, no_gain, ratio, share
from benchmarks.balance.games import GAME, bot, play_once, play_rotated, scores
from benchmarks.balance.variations import acting, seeing
from croprl_league.league.tuning.space import Choice
from croprl_league.sim import names
from tests.commands import invoke


def actions_of(player, months=18):
    played = []
    play_once([acting(player, lambda action, *_: played.append(action) or action)], 0, {"maxMonths": months})
    return played


def test_mean_has_students_interval():
    estimate = mean(np.array([1.0, 2, 3, 4, 5]))
    assert (estimate.value, estimate.margin) == pytest.approx((3, 2.776 * 0.5**0.5), abs=1e-3)  # t(4) from tables


def test_ratio_interval_covers_the_truth_95_times_in_100():
    dice = np.random.default_rng(0)
    bottoms = dice.normal(100, 20, (1000, 30))
    estimates = [ratio(0.6 * bottom + dice.normal(0, 10, 30), bottom) for bottom in bottoms]
    assert np.mean([estimate.low < 0.6 < estimate.high for estimate in estimates]) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize(
    ("value", "gain", "none"), [(3, "met", "MISSED"), (1, "unclear", "met"), (-1, "MISSED", "met")]
)
def test_verdicts_go_by_the_interval(value, gain, none):
    estimate = Estimate(value, 2, ".0f")
    assert (above("", estimate).verdict, no_gain("", estimate).verdict) == (gain, none)


@pytest.mark.parametrize("seed", range(3))
def test_results_follow_the_players_round_the_table(seed):
    plantings = play_rotated([bot("monoculture"), bot("calendar"), bot("starter")], seed).plantings
    assert (set(plantings[0]), plantings[1][:3]) == ({"CORN"}, ["QUINOA", "CORN", "WHEAT"])


@pytest.mark.parametrize(
    ("edit", "action"),
    [
        (variations.no_irrigation, names.IRRIGATE),
        (variations.no_fertilizer, names.FERTILIZE),
        (variations.no_store, names.HARVEST_STORE),
        (variations.only("CORN"), variations.PLANT["QUINOA"]),
    ],
)
def test_a_handicap_removes_its_action_and_the_champion_farms_on(edit, action):
    handicapped = actions_of(seeing(bot("champion"), edit))
    assert action in actions_of(bot("champion"))
    assert action not in handicapped
    assert set(handicapped) & set(exploits.HARVESTS)


@pytest.mark.parametrize(
    ("edit", "read"),
    [
        (variations.no_hype, lambda obs: obs.market.hype.MATCHA.level),
        (variations.no_neighbours, lambda obs: obs.farms[1].active_crop_type),
        (variations.no_prices, lambda obs: (obs.market.params.CORN.base, obs.market_price_crop_1)),
    ],
)
def test_a_blindfold_leaves_nothing_that_varies(edit, read):
    def sights(blindfold):
        seen = set()
        watcher = seeing(seeing(bot("starter"), lambda obs, _: seen.add(read(obs))), blindfold)
        settings = {"maxMonths": 3, "hypeProbability": 1, "marketClimate": "random"}
        for seed in range(2):
            play_once([watcher, bot("starter")], seed, settings)
        return seen

    assert len(sights(edit)) == 1 < len(sights(lambda *_: None))


def test_going_bankrupt_on_purpose_ends_the_game_early():
    months = []
    play_once([seeing(exploits.go_bankrupt(0), lambda obs, _: months.append(obs.months_elapsed))], 0, {})
    assert months[-1] < 24


def test_replacing_a_name_that_a_bot_lacks_is_an_error():
    with pytest.raises(KeyError, match="no EXAGERATION"):
        bot("bluffer", EXAGERATION=1)()


def test_command_prints_a_claim():
    result = invoke("soil_matters", "--seeds", 8, "--tuning", command=main)
    assert result.output.splitlines()[-1].startswith("| soil matters |")
    assert result.output.endswith("| met |\n")


def test_tuning_refuses_the_held_out_opponents():
    assert "held-out" in invoke("beats_strangers", "--tuning", command=main, status=2).output


def test_share_has_an_interval_even_when_every_game_is_won():
    assert share(np.array([1.0, 0] * 48)).margin == pytest.approx(1.96 * 0.05)  # sqrt(1/4 / 100)
    assert 0.8 < share(np.ones(30)).low < 0.95


@pytest.mark.parametrize(("value", "verdict"), [(0.2, "met"), (0.3, "unclear"), (0.4, "MISSED")])
def test_a_ceiling_goes_by_the_interval_too(value, verdict):
    assert below("", Estimate(value, 0.1, ".0%"), 0.35).verdict == verdict


def test_a_shared_first_place_is_split():
    assert list(firsts([[3, 1, 2], [3, 3, 2], [2, 3, 1]])) == [1, 0.5, 0]


def test_the_adversary_without_its_tricks_is_the_champion():
    plain = ADVERSARIES["this champion's"].player({})
    assert play_once([plain, bot("champion")], 0, {}) == play_once([bot("champion")] * 2, 0, {})


@pytest.mark.parametrize("planner", ADVERSARIES)
def test_no_mix_of_tricks_is_illegal(planner):
    adversary, dice = ADVERSARIES[planner], np.random.default_rng(0)
    for seed in range(6):
        values = {one.name: one.value(dice.random()) for one in adversary.space} | {"START": 0}
        table = [adversary.player(values), bot("champion"), bot("cartel")]
        assert play_once(table, seed, {"maxMonths": 18}).illegal_actions == 0


def test_the_tricks_that_beat_the_released_champion_lose_to_this_one():
    tricks = ADVERSARIES["0.1.0's"].player({"PLANTING": "first", "CLAIMS": "laundered"})
    against_old, against_new = (scores([tricks, rival], range(4)).mean(axis=1) for rival in (RELEASED, bot("champion")))
    assert against_old[0] > against_old[1]
    assert against_new[0] < against_new[1]


def test_the_search_finds_a_constant_that_wins():
    starter = GAME.bundled_bots()["starter"].decode()
    vandal = "VANDAL = True\n" + starter + "\ndef last(obs, config):\n    return 5 if VANDAL else agent(obs, config)\n"
    assert search(Adversary(vandal, [Choice("VANDAL", True, [True, False])]), 2, 24, 0) == {"VANDAL": False}
