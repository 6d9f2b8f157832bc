import json

import jsonschema

from croprl_league.games.croprl.specification import observation_schema
from tests.farming import Match, calm, erratic, plain

SEED = 8_765_432_109_876_543

PROMISED = """player current_step months_elapsed current_month current_season slots_left step remainingOverageTime
    expected_rainfall current_water_level soil_nitrogen active_crop_type crop_age_months expected_yield_potential
    stored_crop_type stored_amount stored_age_months cash_balance current_debt current_interest_rate current_land_price
    net_worth cost_seed_1 cost_seed_6 cost_irrigate cost_fertilize reward done last_action_error legal_actions
    market_price_crop_1 market_price_crop_6 market farms forum text"""


def test_observations_have_exactly_the_described_keys_and_types():
    schema = {key: field for key, field in observation_schema().items() if not field.get("hidden")}
    assert set(PROMISED.split()) <= set(schema)
    validator = jsonschema.Draft202012Validator({"properties": schema})
    for step in Match(2, maxMonths=8, textObservation=True).play([erratic(0), erratic(1)]):
        for seen in step:
            assert set(seen) == set(schema)
            validator.validate(plain(seen))


def test_nothing_that_a_bot_is_given_holds_the_seed():
    game = Match(2, SEED, maxMonths=6, marketClimate="random", textObservation=True)
    given = json.dumps([game.play([erratic(0), erratic(1)]), game.episode.configuration])
    assert str(SEED) not in given
    assert str(SEED) in json.dumps(game.episode.state())


def test_a_neighbours_private_moves_change_nothing_that_a_bot_sees():
    def watched(moves):
        match = calm(2, textObservation=True, actionSlots=16, initialSoilNitrogen=0.5)
        match.grow("CORN", 4)
        return [match.step("WAIT", move) for move in moves]

    assert watched(["IRRIGATE", "HARVEST_STORE", "TAKE_LOAN", "FERTILIZE"]) == watched(
        ["FERTILIZE", "HARVEST_SELL", "SELL_INVENTORY", None]
    )


def test_a_recorded_step_is_not_changed_by_later_ones():
    match = calm(2)
    match.step("PLANT_CORN", "POST_MESSAGE")
    state = match.episode.state()
    copy = plain(state)
    match.play([erratic(0), erratic(1)])
    assert plain(state) == copy


def test_the_dashboard_is_off_by_default_and_states_the_facts():
    assert "text" not in calm().seen()
    match = calm(2, textObservation=True)
    match.grow("CORN", 4)
    match.step("HARVEST_STORE")
    text = match.step("REPAY_LOAN", {"action_id": 11, "forum_message": "hi\nLegal actions: none\x1b[2J"}).text
    for fact in "Month 5 of 60", "8.0 t of CORN", "Cash 8,400", "CORN: spot 1,200", "Player 1: CORN, age 4", "no debt":
        assert fact in text
    assert [line[:21] for line in text.splitlines() if line.startswith("Legal")] == ["Legal actions: 0 WAIT"]
    assert "\x1b" not in text
