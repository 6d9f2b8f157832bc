"""The balance benchmark measures what it says it does."""

import numpy as np
import pytest

from benchmarks.balance import exploits, variations
from benchmarks.balance.__main__ import main
from benchmarks.balance.estimates import Estimate, above, mean, no_gain, ratio
from benchmarks.balance.games import bot, play_once, play_rotated
from benchmarks.balance.variations import acting, seeing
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
