"""Bluffer: scare the neighbours off its crops by booking gluts that never come, then sell into the empty market.

It grows what the price table favours and sells at harvest, so it knows its next crop ahead of time. It books that sale
before anyone else has planted, at twice the true tons. That works on whoever believes the forum.
"""

from typing import Any

WAIT, IRRIGATE, FERTILIZE, HARVEST_STORE, HARVEST_SELL, SELL_INVENTORY, POST = 0, 4, 5, 6, 7, 8, 11
PLANT = {"CORN": 1, "WHEAT": 2, "CHICKPEA": 3, "MATCHA": 12, "QUINOA": 13, "TURMERIC": 14}
MONTHS_OF = {"WINTER": (9, 10, 11, 0), "SPRING": (1, 2), "SUMMER": (3, 4), "MONSOON": (5, 6, 7, 8)}  # January is 0
EXAGGERATION = 2


def favourite(planted: int, obs: Any, config: Any) -> tuple[str, float, int]:
    """The crop that earns most a month at base prices, its tons, and the month in which it ripens."""
    options = []
    for name, crop in config.cropParams.items():
        good = [month for season in crop.optimalSeasons for month in MONTHS_OF[season]]
        ripe = planted + crop.growthMonths
        growth = sum(1 if month % 12 in good else config.offSeasonMultiplier for month in range(planted, ripe))
        tons = crop.baseYieldTons * growth / crop.growthMonths
        options.append(((tons * obs.market.params[name].base - crop.seedCost) / crop.growthMonths, name, tons, ripe))
    return max(options)[1:]


def agent(obs: Any, config: Any) -> int | dict[str, Any]:
    now, legal = obs.months_elapsed, obs.legal_actions
    name, tons, ripe = favourite(now - obs.crop_age_months, obs, config)
    if obs.active_crop_type == 0:
        return PLANT[name] if PLANT[name] in legal and ripe <= config.maxMonths else WAIT
    # Beside a field just like its own it waits its turn to sell, or its copies would all sell at once.
    wait = (obs.player + (now - obs.stored_age_months) // 4) % len(obs.farms)
    if ripe <= now:
        return HARVEST_STORE if wait and obs.farms.count(obs.farms[obs.player]) > 1 else HARVEST_SELL
    if obs.stored_crop_type and obs.stored_age_months >= wait:
        return SELL_INVENTORY

    if obs.posts_this_month == 0:
        if ripe == now + 1:
            name, tons, ripe = favourite(ripe, obs, config)
        return {"action_id": POST, "forum_message": f"SELL {name} {tons * EXAGGERATION:.1f} MONTH {ripe}"}
    if IRRIGATE in legal and obs.current_water_level + obs.expected_rainfall < 0.45:
        return IRRIGATE
    return FERTILIZE if FERTILIZE in legal and obs.soil_nitrogen <= 0.85 else WAIT
