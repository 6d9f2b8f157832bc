import copy

import jsonschema
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from croprl_league.config.resolve import check_settings, resolve
from croprl_league.config.schema import settings_schema
from croprl_league.config.variants import croprl_variants
from croprl_league.errors import InputError
from croprl_league.games import load_game
from tests.farming import Match, erratic, plain


def resolved(**given):
    return resolve(check_settings(given), seed=7)


def nested(depth):
    return [nested(depth - 1)] if depth else 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"marketClimat": "glut"}, "Unknown setting 'marketClimat'. Did you mean 'marketClimate'?"),
        ({"max_months": 12}, "Unknown setting 'max_months'. Did you mean 'maxMonths'?"),
        ({"marketClimate": "invertd"}, "Unknown climate 'invertd'. Did you mean 'inverted'?"),
        ({"marketClimate": 3}, "Unknown climate 3. Choose from: standard, "),
        ({"difficulty": "Easy"}, "Unknown value 'Easy' in difficulty. Did you mean 'easy'?"),
        ({"cropParams": {"corn": {}}}, "Unknown crop 'corn' in cropParams. Did you mean 'CORN'?"),
        ({"marketParams": {"KALE": {}}}, "Unknown crop 'KALE' in marketParams. Choose from: CORN, WHEAT, "),
        ({"marketParams": {"CORN": {"bse": 1}}}, "Unknown setting 'bse' in marketParams.CORN. Did you mean 'base'?"),
        ({"marketParams": {"CORN": {"above_func": "hinge"}}}, "Unknown value 'hinge' in marketParams.CORN.above_func."),
        ({"weatherSeasonalBaselines": {"FALL": 1}}, "Unknown season 'FALL' in weatherSeasonalBaselines."),
        ({"actionSlots": 17}, "actionSlots is 17, but must be at most 16."),
        ({"seed": -1}, "seed is -1, but must be at least 0."),
        ({"seed": 2**53}, "seed is 9007199254740992, but must be at most 9007199254740991."),
        ({"marketParams": {"CORN": {"T": 0}}}, "marketParams.CORN.T is 0, but must be at least 0.01."),
        ({"yieldSigma": float("nan")}, "yieldSigma is NaN, but must be a finite number."),
        ({"cropParams": {"CORN": {"seedCost": np.inf}}}, "cropParams.CORN.seedCost is Infinity, but must be a finite"),
        ({"marketSeasonalMultipliers": [1] * 11 + [np.nan]}, "marketSeasonalMultipliers.11 is NaN"),
        ({"marketSeasonalMultipliers": [1]}, "marketSeasonalMultipliers is [1], but must have at least 12 items."),
        ({"maxMonths": 1.5}, "maxMonths is 1.5, but must be a whole number."),
        ({"maxMonths": True}, "maxMonths is True, but must be a whole number."),
        ({"initialCash": "100"}, "initialCash is '100', but must be a number."),
        ({"initialCash": 1j}, "initialCash is 1j, which JSON can't hold."),
        ({"textObservation": 1}, "textObservation is 1, but must be true or false."),
        ({"marketParams": []}, "marketParams is [], but must be an object"),
        ({"cropParams": {"CORN": 5}}, "cropParams.CORN is 5, but must be an object"),
        ({"cropParams": {"CORN": {"optimalSeasons": "WINTER"}}}, "optimalSeasons is 'WINTER', but must be a list."),
        ({"cropParams": {"CORN": {"optimalSeasons": ["WINTER"] * 2}}}, "but must name each item once."),
        ({"marketSeasonalMultipliers": nested(50)}, "marketSeasonalMultipliers is nested too deeply."),
        ("glut", "The configuration is 'glut', but must be an object"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(given, message):
    with pytest.raises(InputError) as refusal:
        check_settings(given)
    assert message in str(refusal.value)


def test_numpy_values_tuples_whole_floats_and_nulls_become_plain_settings():
    given = {"seed": np.int64(7), "maxMonths": 12.0, "marketSeasonalMultipliers": (2,) * 12, "initialCash": None}
    checked = check_settings(given | {"marketClimate": "GLUT"})
    assert plain(checked) == {
        "seed": 7,
        "maxMonths": 12,
        "marketSeasonalMultipliers": [2] * 12,
        "marketClimate": "glut",
    }
    assert type(checked["maxMonths"]) is int


@pytest.mark.parametrize(
    ("given", "cash", "rate"),
    [
        ({}, 10000, 0.08),
        ({"difficulty": "easy"}, 15000, 0),
        ({"difficulty": "hard"}, 7000, 0.12),
        ({"difficulty": "hard", "initialCash": 10000}, 10000, 0.12),
        ({"difficulty": "hard", "baseInterestRate": 0}, 7000, 0),
    ],
)
def test_difficulty_fills_in_only_what_is_not_given(given, cash, rate):
    configuration = resolved(**given)
    assert (configuration["initialCash"], configuration["baseInterestRate"]) == (cash, rate)


def test_tables_merge_sparsely_and_leave_the_defaults_alone():
    before = copy.deepcopy(resolved())
    expected = copy.deepcopy(before)
    expected["cropParams"]["CORN"]["seedCost"] = 1
    expected["marketParams"]["WHEAT"]["base"] = 2
    expected["weatherSeasonalBaselines"]["WINTER"] = 0.9
    changed = resolved(
        cropParams={"CORN": {"seedCost": 1}},
        marketParams={"WHEAT": {"base": 2}},
        weatherSeasonalBaselines={"WINTER": 0.9},
    )
    assert changed == expected
    assert resolved() == before


def test_a_resolved_configuration_has_no_seed_and_resolves_to_itself():
    configuration = resolved(seed=7, marketClimate="random", difficulty="hard")
    assert configuration["seed"] is None
    assert resolve(check_settings(configuration), seed=8) == configuration


def test_the_schema_is_valid_and_describes_and_bounds_everything():
    def inspect(schema):
        if "number" in schema.get("type", "") or "integer" in schema.get("type", ""):
            assert {"description", "minimum", "maximum"} <= set(schema)
        for part in [*schema.get("properties", {}).values(), *schema.get("patternProperties", {}).values()]:
            inspect(part)

    jsonschema.Draft202012Validator.check_schema({"properties": settings_schema()})
    inspect({"properties": settings_schema()})
    assert all(schema["description"] for schema in settings_schema().values())


def test_variants_have_their_seats_and_valid_settings():
    variants = croprl_variants()
    seats = {"standard": 4, "duel": 2, "village": 8, "solo": 1, "easy": 4, "hard": 4, "text": 4, "wild-market-glut": 4}
    assert seats.items() <= {name: variant.players for name, variant in variants.items()}.items()
    assert "wild-market-standard" not in variants
    assert variants["solo"].configuration == {"actionSlots": 16}
    assert all(check_settings(variant.configuration) == variant.configuration for variant in variants.values())


@pytest.mark.parametrize("players", [0, 9])
def test_seats_are_limited(players):
    with pytest.raises(InputError, match=f"1 to 8 farmers, not {players}"):
        Match(players)


def in_bounds(schema):
    """Values that a schema allows, the ends of each range among them."""
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    if "minimum" in schema:
        ends = schema["minimum"], schema["maximum"]
        return st.sampled_from(ends) | (st.integers if "integer" in schema["type"] else st.floats)(*ends)
    if "items" in schema:
        size = {"min_size": schema.get("minItems", 0), "max_size": schema.get("maxItems")}
        return st.lists(in_bounds(schema["items"]), unique=schema.get("uniqueItems", False), **size)
    if "properties" in schema:
        each = schema.get("patternProperties", {}).get("")
        parts = {key: in_bounds(each or part) for key, part in schema["properties"].items()}
        return st.fixed_dictionaries({}, optional=parts)
    return st.booleans()


FUZZED = {key: schema for key, schema in settings_schema().items() if key not in ("customClimate", "maxMonths")}


@settings(max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(in_bounds({"properties": FUZZED}), st.integers(1, 3))
def test_no_allowed_settings_give_nan_or_infinity(given, players):
    match = Match(players, maxMonths=14, **given)
    last = plain(match.play([erratic(seat) for seat in range(players)]))[-1]
    plain([match.episode.accounts(seat) for seat in range(players)])
    assert all(seen["done"] and 0 <= seen["soil_nitrogen"] <= 1 and seen["stored_amount"] >= 0 for seen in last)


def test_the_longest_game_at_the_highest_rates_stays_finite():
    match = Match(maxMonths=1200, actionSlots=1, inflationRate=1, baseInterestRate=2, loanChunk=1e9, monthlyFixedCost=0)
    match.step("TAKE_LOAN")
    assert plain(match.wait(1199))["done"]
    assert -np.inf < match.scores[0] < -1e80


@pytest.mark.parametrize(("game", "key"), [("croprl", "initialCash"), ("kaggriculture", "startingMoney")])
@pytest.mark.parametrize("value", [2**64, 10**5000], ids=["65 bits", "unprintable"])
def test_a_whole_number_that_bots_could_not_be_sent(game, key, value):
    with pytest.raises(InputError, match=f"{key} is too large"):
        load_game(game).check_settings({key: value})
