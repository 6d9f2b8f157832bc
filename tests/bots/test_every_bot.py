"""What every bundled bot promises: a plain Kaggle agent, repeatable, and never illegal."""

import ast
import random
import sys

import pytest

import croprl_league
from benchmarks.balance.games import GAME, bot, play_once
from benchmarks.balance.variations import acting
from croprl_league.config.tables import CROP_PARAMS
from croprl_league.games.croprl.game import bundled_bot_files
from croprl_league.sim.names import POST_MESSAGE, SEASON_NAMES, SHAPE_NAMES

NAMES = ["baseline", "bluffer", "bully", "calendar", "cartel", "champion", "monoculture", "random", "starter"]
EVERYONE = [bot(name) for name in NAMES]
SHORT = {"maxMonths": 14}

EXTREMES = {
    "maxMonths": [1, 2, 7, 15],
    "actionSlots": [1, 2, 3, 16],
    "episodeSteps": [2, 30],
    "initialCash": [0, 700, 1e9],
    "loanChunk": [0, 100],
    "baseLandPrice": [0, 1e6],
    "monthlyFixedCost": [0, 5000],
    "costIrrigate": [0, 1e9],
    "costFertilize": [0, 1e9],
    "inflationRate": [0, 1],
    "initialSoilNitrogen": [0],
    "fertilizeNitrogenBoost": [0, 1],
    "offSeasonMultiplier": [0, 1],
    "yieldSigma": [0, 1],
    "maxStorageAge": [0, 1, 1200],
    "storageLoss": [0, 1],
    "marketPriceSigma": [0, 1],
    "priceReversionSpeed": [0, 1],
    "hypeProbability": [1],
    "clearingFloor": [0, 1],
    "supplyCarryOver": [0, 1],
    "marketClimate": list(GAME.climates),
}
CROP_EXTREMES = {
    "seedCost": [0, 1e9],
    "growthMonths": [1, 2, 13, 60],
    "baseYieldTons": [0, 1e6],
    "nitrogenImpact": [-1, 1],
    "optimalWaterLevel": [0.01, 1],
    "irrigateAmount": [0, 1],
    "optimalSeasons": [[], list(SEASON_NAMES)],
    "hypePremium": [0.1, 10],
}
MARKET_EXTREMES = {
    "base": [0.01, 1e9],
    "I0": [0, 1e9],
    "T": [0.01, 1e9],
    "above_func": SHAPE_NAMES,
    "below_func": SHAPE_NAMES,
    "above_target": [0, 1000],
    "below_target": [0, 1000],
}


def odd_game(seed):
    dice = random.Random(seed)

    def some(choices):
        return {key: dice.choice(values) for key, values in choices.items() if dice.random() < 0.2}

    tables = {"cropParams": CROP_EXTREMES, "marketParams": MARKET_EXTREMES}
    settings = (
        SHORT | some(EXTREMES) | {key: {crop: some(rows) for crop in CROP_PARAMS} for key, rows in tables.items()}
    )
    return dice.choices(EVERYONE, k=dice.randint(1, 8)), seed, settings


def test_the_ladder_is_bundled():
    assert sorted(GAME.bundled_bots()) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_opens_with_its_idea_and_needs_only_the_standard_library(name):
    tree = ast.parse(GAME.bundled_bots()[name])
    imported = [alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names]
    imported += [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    assert {module.partition(".")[0] for module in imported} <= sys.stdlib_module_names
    assert ast.get_docstring(tree).lower().startswith(f"{name}:")


@pytest.mark.parametrize("table", [NAMES[:5], NAMES[5:]])
def test_kaggle_plays_the_files_to_the_same_scores(table):
    env = croprl_league.make(configuration={"seed": 3, "maxMonths": 7})
    env.run([bundled_bot_files()[name] for name in table])
    assert [seat.reward for seat in env.state] == play_once([bot(name) for name in table], 3, {"maxMonths": 7}).scores


@pytest.mark.parametrize("seed", range(60))
def test_no_setting_makes_a_bot_fail_or_act_illegally(seed):
    assert play_once(*odd_game(seed)).illegal_actions == 0


@pytest.mark.parametrize("name", NAMES)
def test_one_loaded_copy_can_play_several_seats_and_games(name):
    shared = bot(name)()
    play_once([lambda: shared] * 3, 1, SHORT)
    assert play_once([lambda: shared] * 3, 2, SHORT) == play_once([bot(name)] * 3, 2, SHORT)


@pytest.mark.parametrize(
    "text",
    [
        "SELL RICE 5 MONTH 9",
        f"SELL CORN {'9' * 200} MONTH 9",
        f"SELL CORN 8 MONTH {'9' * 200}",
        "SELL CORN nan MONTH -1",
    ],
    ids=["no such crop", "huge tons", "huge month", "not numbers"],
)
def test_nonsense_on_the_forum_changes_nothing(text):
    def scores(message):
        post = {"action_id": POST_MESSAGE, "forum_message": message}
        heckler = acting(bot("starter"), lambda action, obs, _: action if obs.posts_this_month else post)
        return play_once([bot("cartel"), bot("champion"), heckler], 0, SHORT).scores

    assert scores(text) == scores("Good morning.")
