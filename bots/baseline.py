"""Baseline: read the market, and rotate to whichever crop it will pay best for.

It prices each crop at harvest time, after the dent that the backlog, its neighbours' fields and its own harvest will
make, and charges it for the nitrogen it takes. So it moves on from a crowded crop. It never stores, and never talks.
"""

import math
from collections.abc import Callable
from typing import Any

WAIT, IRRIGATE, FERTILIZE, HARVEST_SELL = 0, 4, 5, 7
NAMES = ["FALLOW", "CORN", "WHEAT", "CHICKPEA", "MATCHA", "QUINOA", "TURMERIC"]
PLANT = [WAIT, 1, 2, 3, 12, 13, 14]
SEASONS = ["WINTER"] + ["SPRING"] * 2 + ["SUMMER"] * 2 + ["MONSOON"] * 4 + ["WINTER"] * 3
SHAPES: dict[str, Callable[[float], float]] = {
    "linear": float,
    "sq": lambda tons: tons * tons,
    "sqrt": math.sqrt,
    "log": math.log1p,
}


def clearing_factor(curve: Any, supply: float, floor: float) -> float:
    side, sign = ("below", 1) if supply < curve.I0 else ("above", -1)
    shape = SHAPES[curve[f"{side}_func"]]
    return max(floor, 1 + sign * curve[f"{side}_target"] * shape(abs(supply - curve.I0)) / shape(curve["T"]))


def monthly_profit(crop_id: int, fields: list[tuple[int, int]], obs: Any, config: Any) -> float:
    """`fields` has the crop id and age of whatever else is growing."""
    name = NAMES[crop_id]
    crop, curve = config.cropParams[name], obs.market.params[name]
    months = range(obs.months_elapsed, obs.months_elapsed + crop.growthMonths)
    if months.stop > config.maxMonths:
        return 0
    growth = [1 if SEASONS[month % 12] in crop.optimalSeasons else config.offSeasonMultiplier for month in months]
    tons = crop.baseYieldTons * sum(growth) / len(months)

    usual = curve.base * obs.inflation_factor * config.marketSeasonalMultipliers[months.stop % 12]
    spot = usual + (obs[f"market_price_crop_{crop_id}"] - usual) * (1 - config.priceReversionSpeed) ** len(months)
    # Whoever has been selling will probably go on, so next month's backlog stands in for the one at harvest.
    backlog = (obs.market.backlog[name] + obs.queued_tons.get(name, 0)) * config.supplyCarryOver
    crowd = sum(tons * config.supplyCarryOver**age for other, age in fields if other == crop_id)
    revenue = tons * spot * clearing_factor(curve, max(backlog, crowd) + tons, config.clearingFloor)

    bags = max(0, -crop.nitrogenImpact) / max(config.fertilizeNitrogenBoost, 0.01)
    return (revenue - obs[f"cost_seed_{crop_id}"]) / len(months) - bags * obs.cost_fertilize


def choose_crop(obs: Any, config: Any) -> int:
    """A crop id, or 0. Farms with empty fields may all think alike, so it lets them pick in an order that rotates."""
    fields = [(farm.active_crop_type, farm.crop_age_months) for farm in obs.farms if farm.active]
    empty = [seat for seat, farm in enumerate(obs.farms) if farm.active and not farm.active_crop_type]
    affordable = [crop for crop in range(1, 7) if PLANT[crop] in obs.legal_actions]
    for _ in range(1 + (empty.index(obs.player) + obs.months_elapsed) % len(empty)):
        profits = {0: 0.0} | {crop: monthly_profit(crop, fields, obs, config) for crop in affordable}
        choice = max(profits, key=profits.__getitem__)
        fields.append((choice, 0))
    return choice


def thirsty(crop: Any, obs: Any) -> bool:
    """Whether the month would end dry, with room in the soil for most of one watering."""
    at_month_end = obs.current_water_level + obs.expected_rainfall - crop.waterUtilised
    room = crop.optimalWaterLevel - obs.current_water_level
    return at_month_end < 0.5 * crop.optimalWaterLevel and room > 0.6 * crop.irrigateAmount


def agent(obs: Any, config: Any) -> int:
    legal = obs.legal_actions
    if obs.active_crop_type:
        crop = config.cropParams[NAMES[obs.active_crop_type]]
        if obs.crop_age_months >= crop.growthMonths:
            return HARVEST_SELL
        if IRRIGATE in legal and thirsty(crop, obs):
            return IRRIGATE
    elif choice := choose_crop(obs, config):
        return PLANT[choice]

    whole_bag_fits = obs.soil_nitrogen + config.fertilizeNitrogenBoost <= 1
    return FERTILIZE if FERTILIZE in legal and whole_bag_fits and config.fertilizeNitrogenBoost else WAIT
