import pytest
from pytest import approx

from tests.farming import CROPS, calm, rain


@pytest.mark.parametrize(
    ("action", "crop", "cost", "months", "tons"),
    [
        (1, 1, 800, 4, 8),
        (2, 2, 500, 3, 5),
        (3, 3, 200, 3, 3),
        (12, 4, 1500, 5, 2),
        (13, 5, 900, 3, 3),
        (14, 6, 600, 4, 4),
    ],
)
def test_each_crop_costs_its_seed_and_gives_its_yield(action, crop, cost, months, tons):
    match = calm()
    seen = match.step(action)
    assert (seen.active_crop_type, seen.crop_age_months, seen.cash_balance) == (crop, 0, 10000 - cost)
    match.wait(months)
    seen = match.step("HARVEST_SELL")
    assert seen.queued_tons == {CROPS[crop - 1]: approx(tons)}
    assert (seen.active_crop_type, seen.crop_age_months, seen.crop_health) == (0, 0, 0)


def test_a_crop_ripens_as_a_square_and_then_rots_in_two_months():
    match = calm()
    assert match.step("PLANT_CORN").expected_yield_potential == 0
    potentials = [match.wait().expected_yield_potential for _ in range(7)]
    assert potentials == approx([1 / 16, 4 / 16, 9 / 16, 1, 0.5, 0, 0])


@pytest.mark.parametrize(("rainfall", "levels"), [(0.4, [0.4, 0.5]), (0.05, [0.05, 0])])
def test_a_fallow_field_uses_a_fifth_and_holds_a_half(rainfall, levels):
    match = calm(weatherSeasonalBaselines=rain(rainfall))
    assert match.seen().current_water_level == 0.2
    assert [match.wait().current_water_level for _ in levels] == approx(levels)


def test_planting_drains_the_field_to_the_optimum():
    match = calm()
    assert match.wait().current_water_level == 0.5
    assert match.step("PLANT_CHICKPEA").current_water_level == 0.3


def test_irrigation_stops_at_the_optimum_and_always_costs():
    match = calm(actionSlots=16, cropParams={"WHEAT": {"irrigateAmount": 0.15}})
    match.step("PLANT_WHEAT")
    assert [match.step("IRRIGATE").current_water_level for _ in range(3)] == approx([0.35, 0.4, 0.4])
    assert match.seen().cash_balance == 10000 - 500 - 3 * 300


def test_fertilizer_stops_at_one():
    match = calm(initialSoilNitrogen=0.8)
    assert [match.step("FERTILIZE").soil_nitrogen for _ in range(2)] == approx([0.95, 1])
    assert match.seen().cash_balance == 10000 - 2 * 400


@pytest.mark.parametrize(("nitrogen", "factor"), [(0, 0), (0.1, 0.15), (0.2, 0.3), (0.6, 0.825), (1, 1)])
def test_nitrogen_factor_uses_the_soil_before_the_crop_feeds(nitrogen, factor):
    match = calm(initialSoilNitrogen=nitrogen, cropParams={"CORN": {"nitrogenImpact": -0.08}})
    assert match.grow("CORN", 1).crop_health == approx(factor)


@pytest.mark.parametrize(("rainfall", "factor"), [(0, 0.1), (0.25, 0.5), (0.7, 1)])
def test_water_factor_uses_the_water_after_rain(rainfall, factor):
    # 0.2 + 0.25 - 0.3 is a quarter of corn's 0.6.
    assert calm(weatherSeasonalBaselines=rain(rainfall)).grow("CORN", 1).crop_health == approx(factor)


def test_season_factor_is_that_of_the_month_that_ends():
    match = calm(offSeasonMultiplier=0.4, cropParams={"CORN": {"optimalSeasons": ["SPRING"]}})
    match.step("PLANT_CORN")
    assert [match.wait().crop_health for _ in range(5)] == approx([0.4, 1.4, 2.4, 2.8, 2.8])


def test_the_three_factors_multiply():
    match = calm(
        initialSoilNitrogen=0.6,
        weatherSeasonalBaselines=rain(0.25),
        offSeasonMultiplier=0.4,
        cropParams={"CORN": {"optimalSeasons": []}},
    )
    assert match.grow("CORN", 1).crop_health == approx(0.825 * 0.5 * 0.4)


def test_a_drought_leaves_a_mark_that_late_water_does_not_repair():
    match = calm(weatherSeasonalBaselines=rain(1) | {"WINTER": 0})
    match.grow("CORN", 4)
    match.step("IRRIGATE")
    assert approx(8 * (0.1 + 1 + 1 + 1) / 4) == match.step("HARVEST_SELL").queued_tons.CORN


def test_only_a_growing_crop_changes_the_soil_and_every_field_recovers():
    match = calm(cropParams={"WHEAT": {"nitrogenImpact": -0.07}})
    match.step("PLANT_WHEAT")
    assert [match.wait().soil_nitrogen for _ in range(4)] == approx([0.94, 0.88, 0.82, 0.83])
    match.step("HARVEST_SELL")
    assert match.wait().soil_nitrogen == approx(0.84)


@pytest.mark.parametrize(("start", "impact", "end"), [(0.02, -0.12, 0), (0.98, 0.05, 1)])
def test_nitrogen_is_clipped_once_after_recovery(start, impact, end):
    match = calm(initialSoilNitrogen=start, cropParams={"CORN": {"nitrogenImpact": impact}})
    assert match.grow("CORN", 1).soil_nitrogen == end


def test_a_store_shrinks_and_spoils_after_six_months():
    match = calm(storageLoss=0.1)
    match.grow("CORN", 4)
    seen = match.step("HARVEST_STORE")
    assert (seen.stored_crop_type, seen.stored_amount, seen.stored_age_months, seen.queued_tons) == (1, 8, 0, {})
    seen = match.wait(6)
    assert (seen.stored_amount, seen.stored_age_months) == (approx(8 * 0.9**6), 6)
    seen = match.wait()
    assert (seen.stored_crop_type, seen.stored_amount, seen.stored_age_months) == (0, 0, 0)


def test_storing_queues_what_was_there_and_selling_queues_the_rest():
    match = calm()
    match.grow("CORN", 4)
    match.step("HARVEST_STORE")
    match.grow("WHEAT", 3)
    seen = match.step("HARVEST_STORE")
    assert (seen.stored_crop_type, seen.stored_amount, seen.stored_age_months) == (2, 5, 0)
    assert seen.queued_tons == {"CORN": 8}
    seen = match.step("SELL_INVENTORY")
    assert (seen.stored_crop_type, seen.queued_tons) == (0, {"CORN": 8, "WHEAT": 5})


def test_storing_a_rotten_crop_leaves_the_store_alone():
    match = calm()
    match.grow("CORN", 4)
    match.step("HARVEST_STORE")
    match.grow("WHEAT", 5)
    seen = match.step("HARVEST_STORE")
    assert (seen.active_crop_type, seen.stored_crop_type, seen.stored_amount, seen.stored_age_months) == (0, 1, 8, 5)
    assert seen.queued_tons == {}
