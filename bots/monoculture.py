"""Monoculture: corn after corn, in every season, whatever it fetches. It shows what not rotating costs."""

from typing import Any

WAIT, IRRIGATE, FERTILIZE, HARVEST_STORE, HARVEST_SELL, SELL_INVENTORY = 0, 4, 5, 6, 7, 8
CROP, PLANT = "CORN", 1


def agent(obs: Any, config: Any) -> int:
    crop = config.cropParams[CROP]
    ripe = obs.crop_age_months >= crop.growthMonths
    # Beside a field just like its own it waits its turn to sell, or its copies would all sell at once.
    wait = (obs.player + (obs.months_elapsed - obs.stored_age_months) // 4) % len(obs.farms)
    wanted = {
        HARVEST_STORE: ripe and wait and obs.farms.count(obs.farms[obs.player]) > 1,
        HARVEST_SELL: ripe,
        SELL_INVENTORY: obs.stored_age_months >= wait,
        PLANT: obs.months_elapsed + crop.growthMonths <= config.maxMonths,
        IRRIGATE: obs.current_water_level < crop.optimalWaterLevel / 2 and obs.expected_rainfall < crop.waterUtilised,
        FERTILIZE: obs.soil_nitrogen < 0.8,
    }
    return next((action for action in wanted if wanted[action] and action in obs.legal_actions), WAIT)
