"""Cartel: book a selling month on the forum, keep it, and stay out of the way of everyone else's bookings.

It picks the crop and the month that pay best once the booked sales are counted. It believes every word, and knows
nothing of a neighbour who stays silent.
"""

import math
import re
from typing import Any

WAIT, IRRIGATE, FERTILIZE, HARVEST_STORE, HARVEST_SELL, SELL_INVENTORY, POST = 0, 4, 5, 6, 7, 8, 11
PLANT = {"CORN": 1, "WHEAT": 2, "CHICKPEA": 3, "MATCHA": 12, "QUINOA": 13, "TURMERIC": 14}
NAMES = ["", *PLANT]  # by crop id
SEASONS = ["WINTER"] + ["SPRING"] * 2 + ["SUMMER"] * 2 + ["MONSOON"] * 4 + ["WINTER"] * 3
BOOKING = re.compile(r"SELL ([A-Z]+) ([0-9]{1,7}(?:\.[0-9]+)?) MONTH ([0-9]+)")
LONGEST_HOLD = 3  # so that the store is free by the next harvest

Sale = tuple[int, float]  # month, tons

# The forum forgets after a month. Both are by our own seat, in case one copy of this file plays several.
diaries: dict[int, dict[tuple[int, str], Sale]] = {}  # (poster, crop) -> their booking
promises: dict[int, dict[int, int]] = {}  # the month that a crop of ours ripens -> the month booked for it


def takings(name: str, sale: Sale, booked: list[Sale], obs: Any, config: Any) -> float:
    """What a sale fetches at the crop's usual price, after the backlog and the booked sales."""
    curve, (month, tons) = obs.market.params[name], sale
    supplies = [(obs.months_elapsed, obs.market.backlog[name]), *booked, sale]
    excess = (
        sum(other * config.supplyCarryOver ** (month - when) for when, other in supplies if when <= month) - curve.I0
    )
    func, target = (curve.above_func, -curve.above_target) if excess >= 0 else (curve.below_func, curve.below_target)
    if func == "log":
        depth = math.log1p(abs(excess)) / math.log1p(curve["T"])
    else:
        depth = (abs(excess) / curve["T"]) ** {"linear": 1, "sq": 2, "sqrt": 0.5}[func]
    usual = curve.base * obs.inflation_factor * config.marketSeasonalMultipliers[month % 12]
    return tons * usual * max(config.clearingFloor, 1 + target * depth)


def best_sale(name: str, planted: int, booked: list[Sale], obs: Any, config: Any) -> tuple[float, Sale]:
    """The most that this planting can fetch, and the sale that does it."""
    crop = config.cropParams[name]
    ripe = planted + crop.growthMonths
    in_season = sum(SEASONS[month % 12] in crop.optimalSeasons for month in range(planted, ripe)) / crop.growthMonths
    tons = 0.9 * crop.baseYieldTons * (in_season + (1 - in_season) * config.offSeasonMultiplier)
    waits = range(min(LONGEST_HOLD, config.maxStorageAge) + 1)
    sales = [(min(ripe + wait, config.maxMonths - 1), tons * (1 - config.storageLoss) ** wait) for wait in waits]
    return max((takings(name, sale, booked, obs, config), sale) for sale in sales)


def booked_sales(name: str, obs: Any) -> dict[int, Sale]:
    """The others' bookings of this crop that are still to come, by seat."""
    diary = diaries[obs.player]
    return {
        seat: sale
        for (seat, crop), sale in diary.items()
        if crop == name and seat != obs.player and sale[0] >= obs.months_elapsed
    }


def choose_crop(obs: Any, config: Any) -> int:
    """Farms with empty fields may all think alike, so it lets them pick in an order that rotates."""
    booked = {name: list(booked_sales(name, obs).values()) for name in PLANT}
    empty = [seat for seat, farm in enumerate(obs.farms) if farm.active and not farm.active_crop_type]
    for _ in range(1 + (empty.index(obs.player) + obs.months_elapsed) % len(empty)):
        options = []
        for crop_id, (name, action) in enumerate(PLANT.items(), 1):
            months = config.cropParams[name].growthMonths
            if action in obs.legal_actions and obs.months_elapsed + months <= config.maxMonths:
                gain, sale = best_sale(name, obs.months_elapsed, booked[name], obs, config)
                options.append(((gain - obs[f"cost_seed_{crop_id}"]) / months, name, sale))
        if not options or max(options)[0] <= 0:
            return WAIT
        _, name, sale = max(options)
        booked[name].append(sale)
    return PLANT[name]


def book(name: str, ripe: int, obs: Any, config: Any) -> str:
    """A booking for the standing crop, if it has none, or if a lower seat has booked the same month."""
    promised, booked = promises[obs.player].get(ripe), booked_sales(name, obs)
    if promised is None or any(seat < obs.player and month == promised for seat, (month, _) in booked.items()):
        _, (month, tons) = best_sale(name, obs.months_elapsed - obs.crop_age_months, list(booked.values()), obs, config)
        if month != promised:
            promises[obs.player][ripe] = month
            return f"SELL {name} {tons:.1f} MONTH {month}"
    return ""


def agent(obs: Any, config: Any) -> int | dict[str, Any]:
    now, legal = obs.months_elapsed, obs.legal_actions
    if obs.step == 0 or obs.player not in diaries:
        diaries[obs.player], promises[obs.player] = {}, {}
    for post in obs.forum:
        for name, tons, month in BOOKING.findall(post.text):
            if int(month) < config.maxMonths:
                diaries[obs.player][post.player, name] = int(month), float(tons)

    promised = promises[obs.player]
    if obs.stored_crop_type and promised.get(now - obs.stored_age_months, now) <= now:
        return SELL_INVENTORY
    if name := NAMES[obs.active_crop_type]:
        crop = config.cropParams[name]
        ripe = now - obs.crop_age_months + crop.growthMonths
        if ripe <= now:
            return HARVEST_STORE if promised.get(now, now) > now else HARVEST_SELL
        # One booking a crop: a new one would cancel that of the same crop in our store, or on its way to market.
        free = obs.stored_crop_type != obs.active_crop_type and name not in obs.queued_tons
        if free and POST in legal and (text := book(name, ripe, obs, config)):
            return {"action_id": POST, "forum_message": text}
        shortfall = crop.optimalWaterLevel - obs.current_water_level
        if IRRIGATE in legal and shortfall >= crop.irrigateAmount and obs.expected_rainfall < crop.waterUtilised:
            return IRRIGATE
    elif action := choose_crop(obs, config):
        return action
    return FERTILIZE if FERTILIZE in legal and obs.soil_nitrogen <= 0.85 else WAIT
