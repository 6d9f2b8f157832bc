"""Monoculture: corn after corn, in every season, whatever it fetches. It shows what not rotating costs."""

from typing import Any

WAIT, IRRIGATE, FERTILIZE, HARVEST_SELL = 0, 4, 5, 7
CROP, PLANT = "CORN", 1


def agent(obs: Any, config: Any) -> int:
    crop = config.cropParams[CROP]
    wanted = {
        HARVEST_SELL: obs.crop_age_months >= crop.growthMonths,
        PLANT: obs.months_elapsed + crop.growthMonths <= config.maxMonths,
        IRRIGATE: obs.current_water_level < crop.optimalWaterLevel / 2 and obs.expected_rainfall < crop.waterUtilised,
        FERTILIZE: obs.soil_nitrogen < 0.8,
    }
    return next((action for action in wanted if wanted[action] and action in obs.legal_actions), WAIT)
