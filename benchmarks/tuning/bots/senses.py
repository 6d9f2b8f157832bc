"""What the benchmark's bots see: plain numbers, so that their decisions can also be compiled."""

from typing import Any, NamedTuple

NAMES = ("CORN", "WHEAT", "CHICKPEA", "MATCHA", "QUINOA", "TURMERIC")
SEASONS = ["WINTER"] + ["SPRING"] * 2 + ["SUMMER"] * 2 + ["MONSOON"] * 4 + ["WINTER"] * 3
WAIT, IRRIGATE, FERTILIZE, HARVEST_STORE, HARVEST_SELL, SELL_INVENTORY = 0, 4, 5, 6, 7, 8
PLANT = (1, 2, 3, 12, 13, 14)


class Crop(NamedTuple):
    months: int
    in_season: float  # the share of its months, if planted now
    tons: float
    seed_cost: float
    nitrogen_used: float
    water_wanted: float
    water_used: float
    spot: float
    usual: float
    glut: float  # the backlog and our own queue, as a share of I0
    hype: float
    rivals: int  # who grow it now


class Farm(NamedTuple):
    months_left: int
    rain: float
    water: float
    nitrogen: float
    cash: float
    growing: int  # an index into `crops`, or -1
    age: int
    stored: int  # likewise
    stored_age: int
    legal: int  # a bit for each action
    crops: tuple[Crop, ...]


def sense(obs: Any, config: Any) -> Farm:
    crops, now = [], obs.months_elapsed
    for crop_id, name in enumerate(NAMES, 1):
        crop, curve = config.cropParams[name], obs.market.params[name]
        good_months = sum(SEASONS[(now + ahead) % 12] in crop.optimalSeasons for ahead in range(crop.growthMonths))
        crops.append(
            Crop(
                crop.growthMonths,
                good_months / crop.growthMonths,
                crop.baseYieldTons,
                obs[f"cost_seed_{crop_id}"],
                -crop.nitrogenImpact,
                crop.optimalWaterLevel,
                crop.waterUtilised,
                obs[f"market_price_crop_{crop_id}"],
                curve.base * obs.inflation_factor,
                (obs.market.backlog[name] + obs.queued_tons.get(name, 0)) / curve.I0,
                obs.market.hype[name].level if name in obs.market.hype else 0,
                sum(farm.active and farm.active_crop_type == crop_id for farm in obs.farms)
                - (obs.active_crop_type == crop_id),
            )
        )
    field = obs.expected_rainfall, obs.current_water_level, obs.soil_nitrogen, obs.cash_balance
    goods = obs.active_crop_type - 1, obs.crop_age_months, obs.stored_crop_type - 1, obs.stored_age_months
    return Farm(config.maxMonths - now, *field, *goods, sum(1 << action for action in obs.legal_actions), tuple(crops))
