from collections import Counter
from itertools import groupby
from math import log, sqrt

import pytest
from pytest import approx

from tests.farming import CROPS, calm


def sell_corn(sellers, curve, **settings):
    """Each seller sells 8 t, at a spot price of 1200."""
    match = calm(sellers, marketParams={"CORN": curve}, **settings)
    match.grow("CORN", 4)
    match.step(*["HARVEST_SELL"] * sellers)
    match.wait()
    return match


@pytest.mark.parametrize(
    ("shape", "below", "above"),
    [
        ("linear", 4 / 8, 12 / 8),
        ("sq", 16 / 64, 144 / 64),
        ("sqrt", 2 / sqrt(8), sqrt(12) / sqrt(8)),
        ("log", log(5) / log(9), log(13) / log(9)),
    ],
)
def test_each_shape_on_each_side(shape, below, above):
    scarce = sell_corn(1, {"I0": 12, "below_func": shape, "below_target": 0.1}).seen()
    assert {"price": approx(1200 * (1 + 0.1 * below)), "tons": 8} == scarce.market.last_clearing.CORN
    flooded = sell_corn(3, {"I0": 12, "above_func": shape, "above_target": 0.3})
    price = 1200 * (1 - 0.3 * above)
    assert {"price": approx(price), "tons": 24} == flooded.seen().market.last_clearing.CORN
    assert [flooded.seen(seat).cash_balance for seat in range(3)] == approx([10000 - 800 - 1000 + 8 * price] * 3)
    assert flooded.seen().market_price_crop_1 == 1200


def test_a_supply_of_i0_clears_at_spot():
    assert sell_corn(2, {"I0": 16, "below_target": 1, "above_target": 1}).seen().market.last_clearing.CORN.price == 1200


def test_the_price_stops_at_the_floor():
    assert sell_corn(8, {"I0": 12, "above_target": 3}).seen().market.last_clearing.CORN.price == 300


def test_last_clearing_is_zero_at_first_and_spot_when_nothing_sells():
    match = calm(marketParams={"CORN": {"below_target": 0.5}})
    assert match.seen().market.last_clearing == {crop: {"price": 0, "tons": 0} for crop in CROPS}
    assert match.wait().market.last_clearing.CORN == {"price": 1200, "tons": 0}


def test_a_backlog_fades_and_lowers_the_price_for_a_later_seller():
    curve = {"I0": 8, "above_func": "linear", "above_target": 0.4}
    match = calm(2, supplyCarryOver=0.5, marketParams={"CORN": curve})
    match.grow("CORN", 4)
    match.step("HARVEST_SELL", "HARVEST_STORE")
    assert [match.wait().market.backlog.CORN for _ in range(2)] == [4, 2]
    match.step("WAIT", "SELL_INVENTORY")
    market = match.wait().market
    assert {"price": approx(1200 * (1 - 0.4 * 2 / 8)), "tons": 8} == market.last_clearing.CORN
    assert market.backlog.CORN == 5


def test_spot_opens_at_its_target_and_is_pulled_to_the_next():
    match = calm(marketSeasonalMultipliers=[0.8] + [1.6] * 11)
    assert match.seen().market_price_crop_1 == approx(960)
    assert match.wait().market_price_crop_1 == approx(960 * (1 + 0.3 * (1920 - 960) / 1920))


@pytest.mark.parametrize(("multiplier", "bound"), [(0.1, 600), (9, 3000)])
def test_spot_stays_within_its_bounds_on_the_inflated_base(multiplier, bound):
    match = calm(marketSeasonalMultipliers=[multiplier] * 12, inflationRate=0.1)
    assert match.seen().market_price_crop_1 == approx(bound)
    assert match.wait(12).market_price_crop_1 == approx(bound * 1.1)


def hype_months(match, months):
    return [match.wait().market.hype for _ in range(months)]


def test_hype_builds_for_eight_months_peaks_and_collapses_in_four():
    months = hype_months(calm(hypeProbability=1), 18)
    assert list(months[0]) == ["MATCHA", "QUINOA", "TURMERIC"]
    path = [(hype.MATCHA.phase, hype.MATCHA.level) for hype in months]
    peak = path.count(("PEAK", 1))
    assert path[: 8 + peak] == [("BUILDING", eighths / 8) for eighths in range(8)] + [("PEAK", 1)] * peak
    assert path[8 + peak : 13 + peak] == [("COLLAPSING", level) for level in (1, 0.75, 0.5, 0.25)] + [("DORMANT", 0)]


def test_a_peak_lasts_two_three_or_four_months_equally_often():
    months = hype_months(calm(hypeProbability=1, maxMonths=1200, monthlyFixedCost=0), 1199)
    lengths = Counter()
    for crop in CROPS[3:]:
        runs = [(phase, len(list(run))) for phase, run in groupby(hype[crop].phase for hype in months)]
        lengths.update(length for phase, length in runs[:-1] if phase == "PEAK")
    assert {length: count / lengths.total() for length, count in lengths.items()} == approx(
        {2: 1 / 3, 3: 1 / 3, 4: 1 / 3}, abs=0.1
    )


@pytest.mark.parametrize(("i0", "phase"), [(3, "PEAK"), (2.9, "COLLAPSING")])
def test_selling_more_than_i0_ends_a_peak_at_once(i0, phase):
    match = calm(hypeProbability=1, marketParams={"QUINOA": {"I0": i0}})
    match.wait(6)
    assert match.grow("QUINOA", 3).market.hype.QUINOA.phase == "PEAK"
    match.step("HARVEST_SELL")
    assert match.wait().market.hype.QUINOA.phase == phase


def test_hype_moves_before_spot_and_raises_its_target():
    seen = calm(hypeProbability=1, cropParams={"QUINOA": {"hypePremium": 3}}).wait(2)
    target = 1800 * (1 + 0.125 * 2)
    assert seen.market_price_crop_5 == approx(1800 * (1 + 0.3 * (target - 1800) / target))
