import json

import numpy as np
import pytest
from kaggle_environments import make as kaggle_make
from kaggle_environments.envs.kaggriculture.kaggriculture import MARKET_PARAMS as KAGGRICULTURE
from pytest import approx

import croprl_league
from croprl_league import paths
from croprl_league.config.resolve import check_settings, resolve
from croprl_league.config.tables import MARKET_PARAMS, overlay
from croprl_league.errors import InputError
from tests.farming import plain

FILES = {path.stem: json.loads(path.read_text("utf-8")) for path in sorted(paths.CLIMATES.glob("*.json"))}


def table(climate, seed=7, **settings):
    return resolve(check_settings({"marketClimate": climate, **settings}), seed)["marketParams"]


def changed_keys(new, old):
    return {key for crop in old for key in old[crop] if new[crop][key] != old[crop][key]}


def kaggriculture_overrides(climate, **settings):
    return croprl_league.make("kaggriculture", {"marketClimate": climate, **settings}).configuration.marketParams


def test_the_five_climates_are_there():
    assert {"standard", "glut", "scarcity", "inverted", "random"} <= set(FILES)


@pytest.mark.parametrize("climate", FILES)
def test_an_episode_of_croprl(climate):
    env = croprl_league.make("croprl", {"marketClimate": climate, "seed": 7, "maxMonths": 12})
    steps = env.run(["starter", "starter"])
    assert [(seat.status, seat.observation.total_penalties) for seat in steps[-1]] == [("DONE", 0)] * 2
    markets = [step[0].observation.market for step in steps]
    assert any(clearing.tons for market in markets for clearing in market.last_clearing.values())
    assert markets[0].params == markets[-1].params == env.configuration.marketParams == table(climate)
    if "sample" not in FILES[climate]:
        assert table(climate) == overlay(MARKET_PARAMS, FILES[climate].get("marketParams", {}).get("croprl", {}))


@pytest.mark.parametrize("climate", FILES)
def test_an_episode_of_kaggriculture(climate):
    env = croprl_league.make("kaggriculture", {"marketClimate": climate, "seed": 7, "episodeSteps": 12})
    last = env.run(["starter", "pass"])[-1]
    assert [seat.status for seat in last] == ["DONE", "DONE"]
    assert (env.info["seed"], env.configuration.seed) == (7, None)
    overrides = env.configuration.marketParams
    assert bool(overrides) == (climate != "standard")
    assert last[0].observation.market.get("params") == (overlay(KAGGRICULTURE, overrides) if overrides else None)


def test_standard_kaggriculture_is_exactly_kaggles_game():
    settings = {"seed": 7, "episodeSteps": 12}
    ours, kaggles = croprl_league.make("kaggriculture", settings), kaggle_make("kaggriculture", settings)
    assert plain(ours.run(["starter", "pass"])) == plain(kaggles.run(["starter", "pass"]))
    assert ours.configuration == kaggles.configuration


@pytest.mark.parametrize("cut", [0, 4])
def test_kaggriculture_replays_and_resumes_with_the_climate_of_the_seed_in_info(cut):
    settings = {"marketClimate": "random", "episodeSteps": 30, "weedSpawnChance": 0.5, "actTimeout": 600}
    first = croprl_league.make("kaggriculture", settings)
    steps = plain(first.run(["starter", "pass"]))
    again = croprl_league.make("kaggriculture", settings, info=dict(first.info), steps=steps[:cut])
    assert again.configuration == first.configuration
    assert plain(again.run(["starter", "pass"])) == steps


def test_kaggricultures_fixed_climates():
    glut = {"STRAWBERRY": 3.2, "MELON": 7.2, "MILK": 3.2, "WOOL": 6.4}
    assert kaggriculture_overrides("glut") == {name: {"above_target": target} for name, target in glut.items()}
    inverted = {"WHEAT": 250, "CARROT": 120, "STRAWBERRY": 35, "MELON": 25}
    assert kaggriculture_overrides("inverted") == {name: {"base": base} for name, base in inverted.items()}
    doubled = {name: {"below_target": approx(2 * row["below_target"])} for name, row in KAGGRICULTURE.items()}
    assert kaggriculture_overrides("scarcity") == doubled


def test_kaggriculture_takes_explicit_changes_on_top_and_knows_its_own_crops():
    overrides = kaggriculture_overrides("glut", marketParams={"MILK": {"base": 1}})
    assert overrides.MILK == {"above_target": 3.2, "base": 1}
    with pytest.raises(InputError, match="Unknown crop 'CORN' in marketParams"):
        kaggriculture_overrides("glut", marketParams={"CORN": {"base": 1}})


@pytest.mark.parametrize(("climate", "key"), [("glut", "above_target"), ("scarcity", "below_target")])
def test_glut_and_scarcity_steepen_one_side_of_every_curve(climate, key):
    assert changed_keys(table(climate), MARKET_PARAMS) == {key}
    assert all(table(climate)[crop][key] > row[key] for crop, row in MARKET_PARAMS.items())


def test_no_climate_touches_i0_or_t():
    for climate in FILES:
        assert not changed_keys(table(climate), MARKET_PARAMS) & {"I0", "T"}
        assert not any({"I0", "T"} & set(row) for row in kaggriculture_overrides(climate).values())


@pytest.mark.parametrize("climate", ["inverted", "random"])
def test_explicit_changes_go_on_top_per_crop_and_per_key(climate):
    expected = table(climate)
    expected["CORN"]["base"] = 1200  # the standard value, which must still count as given
    assert table(climate, marketParams={"CORN": {"base": 1200}}) == expected


def test_random_is_a_function_of_the_seed():
    assert table("random", 1) == table("random", 1) != table("random", 2)
    one, again, other = (kaggriculture_overrides("random", seed=seed) for seed in (1, 1, 2))
    assert one == again != other


def test_random_draws_from_its_stated_ranges():
    settings = check_settings({"marketClimate": "random"})
    tables = [resolve(settings, seed)["marketParams"] for seed in range(400)]
    pairs = [(drawn[crop], row) for drawn in tables for crop, row in MARKET_PARAMS.items()]
    quartiles = [0, 0.25, 0.5, 0.75, 1]
    doublings = np.log2([new["base"] / old["base"] for new, old in pairs])
    assert np.quantile(doublings, quartiles) == approx([-1, -0.5, 0, 0.5, 1], abs=0.06)
    for side in "below", "above":
        factors = [new[f"{side}_target"] / old[f"{side}_target"] for new, old in pairs]
        assert np.quantile(factors, quartiles) == approx([0.5, 1, 1.5, 2, 2.5], abs=0.06)
        assert np.mean([new[f"{side}_func"] != old[f"{side}_func"] for new, old in pairs]) == approx(0.3, abs=0.03)
    in_use = {row[key] for row in MARKET_PARAMS.values() for key in ("below_func", "above_func")}
    assert {drawn["CORN"]["above_func"] for drawn in tables} == in_use
