"""The numbers on the page are the replay's."""

import re

import pytest
from pytest import approx

from tests.viewer.replays import amount, go_to, play, texts

CROPS = ["CORN", "WHEAT", "CHICKPEA", "MATCHA", "QUINOA", "TURMERIC"]

READ_EVERY_STEP = """(selectors) => {
  const slider = document.querySelector("input[type=range]");
  return Array.from({length: Number(slider.max) + 1}, (_, step) => {
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    const read = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
    return Object.fromEntries(selectors.map((selector) => [selector, read(selector)]));
  });
}"""
FARM_NUMBERS = {
    ".plaque .worth": ("net_worth", 0.5),
    ".net-worth .label b": ("net_worth", 0.5),
    "dd.cash": ("cash_balance", 0.5),
    "dd.debt": ("current_debt", 0.5),
    "dd.soil": ("soil_nitrogen", 0.0051),
    "dd.water": ("current_water_level", 0.0051),
}


@pytest.mark.parametrize("farms", [1, 3, 8])
def test_every_step_shows_the_replays_numbers(page, watch, replay, farms):
    if farms < 8:
        replay = play(["starter"] * farms, marketClimate="random").toJSON()
    watch(replay)
    selectors = [*FARM_NUMBERS, "dd.store", ".spot", ".score", ".rainfall", ".season", ".standing-crop"]
    for step, (state, shown) in enumerate(zip(replay["steps"], page.evaluate(READ_EVERY_STEP, selectors), strict=True)):
        world = state[0]["observation"]
        for selector, (key, rounding) in FARM_NUMBERS.items():
            expected = [seat["observation"][key] for seat in state]
            assert list(map(amount, shown[selector])) == approx(expected, abs=rounding)
        prices = [world[f"market_price_crop_{crop}"] for crop in range(1, 7)]
        assert list(map(amount, shown[".spot"])) == approx(prices, abs=0.5)
        assert shown[".rainfall"] == [f"Rain {world['expected_rainfall']:.0%}"]
        assert shown[".season"] == [world["current_season"].title()]
        for seat, score, store, crop in zip(
            state, shown[".score"], shown["dd.store"], shown[".standing-crop"], strict=True
        ):
            farm = seat["observation"]
            crashed = farms == 8 and farm["player"] == 5 and step >= 4
            assert score == "Crashed" if crashed else amount(score) == approx(seat["reward"], abs=0.5)
            assert store.startswith(f"{farm['stored_amount']:.1f} t" if farm["stored_crop_type"] else "empty")
            assert crop.upper().startswith(["FALLOW", *CROPS][farm["active_crop_type"]])


def test_a_clearing_shows_its_tons_and_its_price_against_the_spot_of_its_own_month(page, watch, replay):
    watch(replay, step=9)
    sale = replay["steps"][10][0]["observation"]["market"]["last_clearing"]["CORN"]
    spot = replay["steps"][9][0]["observation"]["market_price_crop_1"]
    expected = f"{sale['tons']:.1f} t at ₹{sale['price']:,.0f} −{1 - sale['price'] / spot:.0%}"
    assert texts(page, ".latest")[0] == expected
    go_to(page, 8)
    assert texts(page, ".latest")[0] == "No sale yet"


def test_the_scoreboard_ranks_by_reward_with_failures_last(page, watch, replay):
    watch(replay)
    rows = [row.locator("td").all_text_contents() for row in page.locator(".scoreboard tbody tr").all()]
    seats = [int(row[1][0]) for row in rows]
    assert seats == [*sorted({*range(8)} - {5}, key=lambda seat: (-replay["rewards"][seat], seat)), 5]
    for seat, (_, _, score, profit, penalties, worth, *_) in zip(seats[:-1], rows, strict=False):
        first, last = (replay["steps"][step][seat]["observation"] for step in (0, -1))
        expected = [last["net_worth"] - first["net_worth"], last["total_penalties"], last["net_worth"]]
        assert list(map(amount, [score, profit, penalties, worth])) == approx(
            [replay["rewards"][seat], *expected], abs=0.5
        )
    by_seat = dict(zip(seats, rows, strict=True))
    assert by_seat[1][6:] == ["1", "1", "0", "Finished"]
    assert by_seat[4][6:] == ["0", "0", "3", "Finished"]
    assert (by_seat[5][2], by_seat[5][-1]) == ("none", "Crashed, Mar Y1")


@pytest.mark.parametrize("shape", ["linear", "sq", "sqrt", "log"])
@pytest.mark.parametrize("demand", [2, 30])
def test_real_clearings_lie_on_the_drawn_curve(page, watch, shape, demand):
    curve = {"I0": demand, "below_func": shape, "above_func": shape, "below_target": 0.3, "above_target": 0.3}
    watch(play(["starter"], marketParams=dict.fromkeys(CROPS, curve), maxMonths=9).toJSON())
    on_curve = page.locator(".curves .paid").evaluate_all(
        """(dots) => dots.map((dot) => dot.closest("svg").querySelector(".price")
             .isPointInStroke(new DOMPoint(dot.cx.baseVal.value, dot.cy.baseVal.value)))"""
    )
    assert on_curve
    assert all(on_curve)


def test_the_climates_curves_are_drawn_against_the_default_ones(page, watch):
    watch(play(["starter"], marketParams={"WHEAT": {"base": 1600}}, maxMonths=1).toJSON())
    same = [
        figure.locator(".price").get_attribute("d") == figure.locator(".demand").get_attribute("d")
        for figure in page.locator(".curves figure").all()
    ]
    assert same == [True, False, True, True, True, True]
    assert re.search(r"base ₹1,600 \(\+100%\)", texts(page, ".curves figcaption")[1])
