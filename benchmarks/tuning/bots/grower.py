"""Grower: plants what pays best today, and sells at harvest. Three parameters."""

from typing import Any

from senses import FERTILIZE, HARVEST_SELL, IRRIGATE, PLANT, WAIT, Farm, sense

OFF_SEASON = 0.5  # the share of a harvest that it expects out of season
GLUT_FEAR = 0.1
HUNGRY = 0.7  # feeds below this much nitrogen


def decide(farm: Farm) -> int:
    if farm.growing < 0:
        best, most = WAIT, 0.0
        for index in range(6):
            crop = farm.crops[index]
            tons = crop.tons * (OFF_SEASON + (1 - OFF_SEASON) * crop.in_season)
            profit = (tons * crop.spot / (1 + GLUT_FEAR * (crop.glut + crop.rivals)) - crop.seed_cost) / crop.months
            if profit > most and crop.months <= farm.months_left and farm.legal >> PLANT[index] & 1:
                best, most = PLANT[index], profit
        return best
    crop = farm.crops[farm.growing]
    if farm.age >= crop.months:
        return HARVEST_SELL
    is_dry = farm.water + farm.rain - crop.water_used < 0.5 * crop.water_wanted
    if is_dry and farm.water < crop.water_wanted and farm.legal >> IRRIGATE & 1:
        return IRRIGATE
    return FERTILIZE if farm.nitrogen < HUNGRY and farm.legal >> FERTILIZE & 1 else WAIT


def agent(obs: Any, config: Any) -> int:
    return decide(sense(obs, config))
