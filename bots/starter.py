"""Starter: grow the crop that pays best for its season, keep it watered and fed, and sell it as soon as it is ripe.

Copy this file to begin. It ignores its neighbours' crops, the backlog, hype and the store: each is a way to beat it.
"""

from typing import Any

WAIT, IRRIGATE, FERTILIZE, HARVEST_SELL = 0, 4, 5, 7
CROPS = {1: "CORN", 2: "WHEAT", 3: "CHICKPEA", 4: "MATCHA", 5: "QUINOA", 6: "TURMERIC"}
PLANT = {1: 1, 2: 2, 3: 3, 4: 12, 5: 13, 6: 14}  # crop id -> action id
SEASONS = ["WINTER"] + ["SPRING"] * 2 + ["SUMMER"] * 2 + ["MONSOON"] * 4 + ["WINTER"] * 3  # from January


def monthly_profit(crop_id: int, obs: Any, config: Any) -> float:
    """A rough guess at what this crop earns a month, if planted now and sold at today's price."""
    crop = config.cropParams[CROPS[crop_id]]
    if obs.months_elapsed + crop.growthMonths > config.maxMonths:
        return 0  # it would not ripen before the end
    seasons = [SEASONS[(obs.months_elapsed + ahead) % 12] for ahead in range(crop.growthMonths)]
    growth = sum(1 if season in crop.optimalSeasons else config.offSeasonMultiplier for season in seasons)
    tons = crop.baseYieldTons * growth / crop.growthMonths
    return (tons * obs[f"market_price_crop_{crop_id}"] - obs[f"cost_seed_{crop_id}"]) / crop.growthMonths


def place_in_queue(obs: Any) -> int:
    """Farms with empty fields take turns at the best crop. Otherwise copies of this bot would all glut one market."""
    empty = [seat for seat, farm in enumerate(obs.farms) if farm.active and farm.active_crop_type == 0]
    return (empty.index(obs.player) + obs.months_elapsed) % len(empty)


# The last function in the file is the bot. It is called once a step, and returns one action.
def agent(obs: Any, config: Any) -> int:
    legal = obs.legal_actions

    if obs.active_crop_type == 0:
        profits = {crop_id: monthly_profit(crop_id, obs, config) for crop_id in CROPS if PLANT[crop_id] in legal}
        best_first = sorted((crop_id for crop_id in profits if profits[crop_id] > 0), key=lambda crop: -profits[crop])
        return PLANT[best_first[place_in_queue(obs) % len(best_first)]] if best_first else WAIT

    crop = config.cropParams[CROPS[obs.active_crop_type]]
    if obs.crop_age_months >= crop.growthMonths:
        return HARVEST_SELL

    water_at_month_end = obs.current_water_level + obs.expected_rainfall - crop.waterUtilised
    if water_at_month_end < 0.5 * crop.optimalWaterLevel and obs.current_water_level < 0.5 * crop.optimalWaterLevel:
        return IRRIGATE if IRRIGATE in legal else WAIT

    if obs.soil_nitrogen < 0.6 and FERTILIZE in legal:
        return FERTILIZE

    return WAIT
