"""Each bot does what it says it does."""

import re

import pytest

from benchmarks.balance.games import GAME, bot, play_once, scores
from benchmarks.balance.variations import acting, muted, no_hype, seeing
from croprl_league.sim import names

TWO_YEARS = {"maxMonths": 24}


def recorded(player):
    """The player, and a list that fills with its (observation, action) pairs."""
    log = []

    def note(action, obs, config):
        log.append((obs, action))
        return action

    return acting(player, note), log


def bookings(log):
    for obs, action in log:
        if isinstance(action, dict):
            for crop, tons, month in re.findall(r"SELL (\w+) (\S+) MONTH (\d+)", action["forum_message"]):
                yield obs, crop, float(tons), int(month)


def sales(log):
    for obs, action in log:
        if action == names.HARVEST_SELL:
            yield names.CROP_NAMES[obs.active_crop_type], obs.months_elapsed
        elif action in (names.SELL_INVENTORY, names.HARVEST_STORE) and obs.stored_crop_type:
            yield names.CROP_NAMES[obs.stored_crop_type], obs.months_elapsed


def test_the_ladder_is_in_order():
    means = scores([bot(name) for name in ("champion", "baseline", "starter", "random")], range(4)).mean(axis=1)
    assert list(means) == sorted(means, reverse=True)


@pytest.mark.parametrize("climate", GAME.climates)
def test_calendar_and_monoculture_plant_the_same_in_every_climate(climate):
    result = play_once([bot("calendar"), bot("monoculture")], 0, {"maxMonths": 12, "marketClimate": climate})
    assert result.plantings == [["QUINOA", "CORN", "WHEAT"], ["CORN"] * 3]


@pytest.mark.parametrize("name", ["baseline", "bluffer", "cartel", "champion"])
def test_reads_the_price_table(name):
    settings = TWO_YEARS | {"marketParams": {"CHICKPEA": {"base": 50000}}}
    assert set(play_once([bot(name)], 0, settings).plantings[0]) == {"CHICKPEA"}


def test_baseline_moves_on_from_a_crop_that_it_has_glutted():
    def plantings(carry_over):
        market = {"CHICKPEA": {"base": 3000, "I0": 3, "above_func": "linear", "above_target": 2}}
        settings = {"maxMonths": 12, "marketParams": market, "supplyCarryOver": carry_over, "offSeasonMultiplier": 1}
        return set(play_once([bot("baseline")], 0, settings).plantings[0])

    assert plantings(0) == {"CHICKPEA"} != plantings(0.9)


def test_cartel_sells_in_the_month_that_it_last_booked():
    cartel, log = recorded(bot("cartel"))
    play_once([bot("cartel"), bot("cartel"), cartel], 0, TWO_YEARS)
    sold = list(sales(log))
    assert len(sold) >= 5
    for crop, month in sold:
        assert [due for obs, name, _, due in bookings(log) if name == crop and obs.months_elapsed < month][-1] == month


def test_cartels_do_better_for_talking():
    assert scores([bot("cartel")] * 4, range(2)).min() > scores([muted(bot("cartel"))] * 4, range(2)).max()


def test_bluffer_books_far_more_than_it_harvests():
    bluffer, log = recorded(bot("bluffer"))
    harvests = play_once([bluffer], 0, TWO_YEARS).harvests[0]
    booked = {(crop, month): tons for _, crop, tons, month in bookings(log)}
    assert harvests
    assert all(booked[sale] > 1.8 * tons for sale, tons in zip(sales(log), harvests, strict=False))


def test_champions_spread_out_over_the_crops():
    plantings = play_once([bot("champion")] * 4, 0, TWO_YEARS).plantings
    assert len(set(map(tuple, plantings))) >= 3


def test_champion_plants_into_hype_before_the_price_has_moved():
    def building(obs, config):
        no_hype(obs, config)
        obs.market.hype.MATCHA.phase, obs.market.hype.MATCHA.level = "BUILDING", 0.25

    market = {"CORN": {"base": 100}, "MATCHA": {"I0": 2}}
    settings = {"maxMonths": 12, "marketParams": market, "cropParams": {"MATCHA": {"hypePremium": 2.5}}}
    calm, hyped = (play_once([seeing(bot("champion"), edit)], 0, settings).plantings[0] for edit in (no_hype, building))
    assert "MATCHA" in hyped
    assert "MATCHA" not in calm


def test_champion_borrows_to_start_with_no_cash_and_pays_it_back():
    champion, log = recorded(bot("champion"))
    result = play_once([champion], 0, TWO_YEARS | {"initialCash": 0})
    assert log[0][1] == names.TAKE_LOAN
    assert log[-1][0].current_debt == 0 < result.scores[0]


def test_champion_learns_who_keeps_their_word_and_who_stores():
    champion = {}
    exec(GAME.bundled_bots()["champion"], champion)
    play_once([bot("cartel"), bot("bluffer"), lambda: champion["agent"]], 0, {})
    neighbours = champion["farmers"][2].neighbours
    assert neighbours.trust(0) > 0.7
    assert neighbours.trust(1) < 0.3
    assert neighbours.sold[1, 0] / neighbours.held[1, 0] > 0.8  # the bluffer sells at every harvest
