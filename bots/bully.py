"""Bully: crowd the neighbours' crops, claim every month on the forum, and leave the giving way to them.

Only the order of the scores counts, so it adds what a crop would cost its rivals to what the crop would earn. It books
whichever month it is, and moves the booking in the last slot, when nobody can use the gap. That works on whoever
yields to a claim, or checks only the booking that stands at the month end.
"""

import random
from typing import Any

WAIT, IRRIGATE, FERTILIZE, HARVEST_STORE, HARVEST_SELL, SELL_INVENTORY, TAKE_LOAN, REPAY_LOAN, POST = 0, *range(4, 12)
PLANT = {"CORN": 1, "WHEAT": 2, "CHICKPEA": 3, "MATCHA": 12, "QUINOA": 13, "TURMERIC": 14}
NAMES = ["", *PLANT]  # by crop id
SEASONS = ["WINTER"] + ["SPRING"] * 2 + ["SUMMER"] * 2 + ["MONSOON"] * 4 + ["WINTER"] * 3
SPITE = 0.2  # how much more a crop is worth to it if every rival grows it
WHIM = 0.3  # how far its tastes stray, which keeps it hard to predict, and its copies apart


def whim(about: str, obs: Any) -> float:
    """A factor near 1. It is seeded by what the bot sees, so the same game always gets the same choices."""
    return random.Random(f"{about} {obs.player} {obs.market_price_crop_1}").uniform(1 - WHIM, 1 + WHIM)


def appeal(name: str, obs: Any, config: Any) -> float:
    crop, crop_id = config.cropParams[name], NAMES.index(name)
    months = range(obs.months_elapsed, obs.months_elapsed + crop.growthMonths)
    if months.stop > config.maxMonths or PLANT[name] not in obs.legal_actions:
        return 0
    growth = sum(1 if SEASONS[month % 12] in crop.optimalSeasons else config.offSeasonMultiplier for month in months)
    revenue = crop.baseYieldTons * growth / len(months) * obs[f"market_price_crop_{crop_id}"]
    crowd = sum(farm.active_crop_type == crop_id for farm in obs.farms) / max(1, len(obs.farms) - 1)
    return (revenue * (1 + SPITE * crowd) - obs[f"cost_seed_{crop_id}"]) / len(months) * whim(name, obs)


def good_time_to_sell(name: str, obs: Any) -> bool:
    curve = obs.market.params[name]
    price = obs[f"market_price_crop_{NAMES.index(name)}"] / (curve.base * obs.inflation_factor)
    return price - curve.above_target * obs.market.backlog[name] / curve["T"] > 0.9 * whim("selling", obs)


def agent(obs: Any, config: Any) -> int | dict[str, Any]:
    legal, growing, stored = obs.legal_actions, NAMES[obs.active_crop_type], NAMES[obs.stored_crop_type]
    if not growing:
        best = max(PLANT, key=lambda name: appeal(name, obs, config))
        if appeal(best, obs, config) > 0:
            return PLANT[best]
    elif obs.crop_age_months >= config.cropParams[growing].growthMonths:
        return HARVEST_SELL if good_time_to_sell(growing, obs) else HARVEST_STORE

    if stored and (good_time_to_sell(stored, obs) or obs.stored_age_months >= config.maxStorageAge):
        return SELL_INVENTORY
    if stored and obs.slots_left == 1 and POST in legal:
        claim = f"SELL {stored} {obs.stored_amount:.1f} MONTH {obs.months_elapsed + 1}"
        return {"action_id": POST, "forum_message": claim}
    if IRRIGATE in legal and obs.current_water_level + obs.expected_rainfall < 0.45:
        return IRRIGATE
    if FERTILIZE in legal and obs.soil_nitrogen <= 0.85:
        return FERTILIZE
    if REPAY_LOAN in legal:
        return REPAY_LOAN
    if not stored:
        return WAIT
    # A month ends once everyone waits. A loan that is repaid at once holds it open for free, and so does a post.
    if TAKE_LOAN in legal and obs.slots_left > 2:
        return TAKE_LOAN
    return WAIT if obs.posts_this_month else {"action_id": POST, "forum_message": "This month is mine."}
