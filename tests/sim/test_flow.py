from itertools import permutations

import pytest
from pytest import approx

from croprl_league.sim import names
from tests.farming import Match, calm, erratic


def ending(match):
    return match.episode.games[0]["ending"]


def test_the_calendar_starts_in_january():
    match = calm()
    months = [match.seen()] + [match.wait() for _ in range(12)]
    assert [seen.current_month for seen in months] == [*range(1, 13), 1]
    seasons = ["WINTER"] + ["SPRING"] * 2 + ["SUMMER"] * 2 + ["MONSOON"] * 4 + ["WINTER"] * 4
    assert [seen.current_season for seen in months] == seasons


def test_in_company_waiting_uses_a_slot_and_the_farmer_may_still_act():
    match = calm(2)
    seen = match.step("WAIT", "PLANT_CORN")
    assert (seen.months_elapsed, seen.slots_left, seen.farms[1].active_crop_type) == (0, 3, 1)
    assert match.step("PLANT_WHEAT", "WAIT").active_crop_type == 2
    seen = match.step("WAIT", "WAIT")
    assert (seen.months_elapsed, seen.slots_left, seen.current_step, seen.step) == (1, 4, 3, 3)


@pytest.mark.parametrize("slots", [1, 4, 16])
@pytest.mark.parametrize("action", ["FERTILIZE", "REPAY_LOAN", None])
def test_a_month_without_a_wait_ends_when_its_slots_are_used(slots, action):
    match = calm(actionSlots=slots)
    assert [match.step(action).months_elapsed for _ in range(slots)] == [0] * (slots - 1) + [1]


def test_the_last_month_end_grows_then_sells_everything_and_stops():
    curve = {"I0": 8, "above_func": "linear", "above_target": 0.25}
    match = calm(maxMonths=8, marketParams={"CORN": curve})
    match.grow("CORN", 4)
    match.step("HARVEST_STORE")
    seen = match.grow("CORN", 4)
    assert seen.market.last_clearing.CORN == {"price": 900, "tons": 16}
    assert (seen.done, seen.months_elapsed, seen.active_crop_type, seen.stored_amount) == (True, 7, 0, 0)
    assert (match.scores, ending(match)) == ([approx(16 * 900 - 2 * 800 - 8 * 200)], names.TERMINATED)


def test_a_game_that_ends_in_december_gets_no_inflation():
    match = calm(maxMonths=12, inflationRate=0.5)
    match.wait(12)
    assert match.scores == [-12 * 200]


def test_running_out_of_steps_truncates_with_a_last_month_end():
    match = calm(episodeSteps=5)
    match.grow("WHEAT", 2)
    assert match.running
    match.step("TAKE_LOAN")
    assert (match.running, ending(match)) == (False, names.TRUNCATED)
    assert match.scores == [approx(5 * 800 - 500 - 3 * 200 - 5000 * 0.08 / 12)]


def test_a_game_that_just_fits_its_steps_is_not_truncated():
    match = calm(episodeSteps=4, maxMonths=3)
    match.wait(3)
    assert ending(match) == names.TERMINATED


def test_stalling_cannot_cut_the_longest_game():
    match = calm(maxMonths=1200, actionSlots=16, monthlyFixedCost=0)
    assert match.episode.configuration["episodeSteps"] > 1200 * 16
    assert calm(actionSlots=16, maxMonths=70, monthlyFixedCost=0).play([lambda seen: None])[-1][0].step == 70 * 16


def test_the_game_ends_when_no_farmer_is_left():
    match = calm(2, initialCash=0)
    match.wait(2)
    assert (match.running, ending(match), match.scores) == (False, names.TERMINATED, [-1400, -1400])


def test_a_failed_bot_has_no_score_and_its_queue_is_dropped():
    match = calm(2)
    match.grow("CORN", 4)
    match.step("HARVEST_SELL", "HARVEST_SELL")
    seen = match.step("WAIT", None, failures={1: "TIMEOUT"})
    assert (seen.months_elapsed, seen.market.last_clearing.CORN.tons, seen.farms[1].active) == (5, 8, False)
    assert (match.episode.statuses, match.scores[1]) == (["ACTIVE", "TIMEOUT"], None)


@pytest.mark.parametrize("seed", range(3))
def test_swapping_seats_swaps_the_scores_exactly(seed):
    def farmer(target):
        """All sell wheat in the same months, in amounts that differ, so the order of a sum would show."""

        def bot(seen):
            if seen.crop_age_months >= 3:
                return "HARVEST_SELL"
            return "PLANT_WHEAT" if not seen.active_crop_type else "FERTILIZE" if seen.soil_nitrogen < target else 0

        return bot

    results = []
    for order in permutations([0.1, 0.4, 0.7]):
        match = Match(4, seed, maxMonths=36, initialCash=1e5, marketClimate="random")
        markets = [step[0].market for step in match.play([*map(farmer, order), erratic(seed)])]
        results.append((dict(zip([*order, "erratic"], match.scores, strict=True)), markets))
    assert len(set(results[0][0].values())) == 4
    assert all(result == results[0] for result in results)
