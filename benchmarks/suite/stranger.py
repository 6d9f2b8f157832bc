"""Stranger: a plain farmer whose tastes and habits are new in every game, so that nobody can learn it by heart.

They are drawn from the opening prices and its seat, so the same game always has the same stranger.
"""

import random
from types import SimpleNamespace
from typing import Any

WAIT, IRRIGATE, FERTILIZE, HARVEST_STORE, HARVEST_SELL, SELL_INVENTORY = 0, *range(4, 9)
NAMES = ["", "CORN", "WHEAT", "CHICKPEA", "MATCHA", "QUINOA", "TURMERIC"]
PLANT = [WAIT, 1, 2, 3, 12, 13, 14]
SEASONS = ["WINTER"] + ["SPRING"] * 2 + ["SUMMER"] * 2 + ["MONSOON"] * 4 + ["WINTER"] * 3

characters: dict[int, SimpleNamespace] = {}  # by seat


def new_character(obs: Any) -> SimpleNamespace:
    dice = random.Random(f"{obs.player} {obs.market_price_crop_1}")
    return SimpleNamespace(
        tastes=[dice.uniform(0.7, 1.3) for _ in NAMES],
        herding=dice.uniform(-0.4, 0.3),  # its liking for a crop, for each neighbour who grows it
        hype=dice.choice([0, 0, 0.8]),  # its liking for a crop whose hype is building
        asking=dice.uniform(0.6, 1.15),  # the least that it sells for, as a share of the base price
        patience=dice.randrange(5),  # the months that it waits for that
        nitrogen=dice.uniform(0.5, 0.85),
    )


def appeal(crop_id: int, me: SimpleNamespace, obs: Any, config: Any) -> float:
    name = NAMES[crop_id]
    crop, hype = config.cropParams[name], obs.market.hype.get(name)
    months = range(obs.months_elapsed, obs.months_elapsed + crop.growthMonths)
    if months.stop > config.maxMonths or PLANT[crop_id] not in obs.legal_actions:
        return 0
    in_season = sum(SEASONS[month % 12] in crop.optimalSeasons for month in months) / len(months)
    tons = crop.baseYieldTons * (in_season + (1 - in_season) * config.offSeasonMultiplier)
    liking = me.tastes[crop_id] + me.herding * sum(farm.active_crop_type == crop_id for farm in obs.farms)
    liking += me.hype * bool(hype and hype.phase == "BUILDING")
    return (liking * tons * obs[f"market_price_crop_{crop_id}"] - obs[f"cost_seed_{crop_id}"]) / len(months)


def would_sell(crop_id: int, waited: int, me: SimpleNamespace, obs: Any) -> bool:
    curve = obs.market.params[NAMES[crop_id]]
    glut = curve.above_target * max(0, obs.market.backlog[NAMES[crop_id]] - curve.I0) / curve["T"]
    price = obs[f"market_price_crop_{crop_id}"] / (curve.base * obs.inflation_factor) * (1 - glut)
    return waited >= me.patience or price >= me.asking


def agent(obs: Any, config: Any) -> int:
    if obs.step == 0 or obs.player not in characters:
        characters[obs.player] = new_character(obs)
    me, legal, growing = characters[obs.player], obs.legal_actions, obs.active_crop_type
    if not growing:
        gain, best = max((appeal(crop_id, me, obs, config), crop_id) for crop_id in range(1, len(NAMES)))
        if gain > 0:
            return PLANT[best]
    elif obs.crop_age_months >= config.cropParams[NAMES[growing]].growthMonths:
        return HARVEST_SELL if would_sell(growing, 0, me, obs) else HARVEST_STORE
    if obs.stored_crop_type and would_sell(obs.stored_crop_type, obs.stored_age_months, me, obs):
        return SELL_INVENTORY
    if IRRIGATE in legal and obs.current_water_level + obs.expected_rainfall < 0.45:
        return IRRIGATE
    return FERTILIZE if FERTILIZE in legal and obs.soil_nitrogen < me.nitrogen else WAIT
