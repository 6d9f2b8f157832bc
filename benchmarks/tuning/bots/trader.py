"""Trader: weighs each crop by many signs, and stores a harvest until the price is right. Twenty parameters."""

from typing import Any

from senses import FERTILIZE, HARVEST_SELL, HARVEST_STORE, IRRIGATE, PLANT, SELL_INVENTORY, WAIT, Farm, sense

CORN = 1.0  # how much it likes each crop
WHEAT = 1.0
CHICKPEA = 1.0
MATCHA = 1.0
QUINOA = 1.0
TURMERIC = 1.0
OFF_SEASON = 0.5  # the share of a harvest that it expects out of season
TRUST_IN_SPOT = 0.7
GLUT_FEAR = 0.2
RIVAL_FEAR = 0.1
HYPE_LOVE = 0.0
NITROGEN_COST = 1000.0
LEAST_PROFIT = 200.0  # a month
DRY = 0.4
ROOM_TO_WATER = 0.1
HUNGRY = 0.6
ASKING_PRICE = 0.9  # as a share of the usual one
SELLING_FEAR = 0.1
LONGEST_HOLD = 2
FEEDS_FALLOW = False


def decide(farm: Farm) -> int:
    if farm.stored >= 0:
        crop = farm.crops[farm.stored]
        if farm.stored_age >= LONGEST_HOLD or crop.spot * (1 - SELLING_FEAR * crop.glut) > ASKING_PRICE * crop.usual:
            return SELL_INVENTORY
    may_feed = farm.nitrogen < HUNGRY and farm.legal >> FERTILIZE & 1 == 1
    if farm.growing < 0:
        best, most = FERTILIZE if FEEDS_FALLOW and may_feed else WAIT, LEAST_PROFIT
        for index, liking in enumerate((CORN, WHEAT, CHICKPEA, MATCHA, QUINOA, TURMERIC)):
            crop = farm.crops[index]
            price = (crop.usual + TRUST_IN_SPOT * (crop.spot - crop.usual)) * (1 + HYPE_LOVE * crop.hype)
            tons = crop.tons * (OFF_SEASON + (1 - OFF_SEASON) * crop.in_season)
            takings = liking * tons * price / (1 + GLUT_FEAR * crop.glut + RIVAL_FEAR * crop.rivals)
            profit = (takings - crop.seed_cost) / crop.months - NITROGEN_COST * crop.nitrogen_used
            if profit > most and crop.months <= farm.months_left and farm.legal >> PLANT[index] & 1:
                best, most = PLANT[index], profit
        return best
    crop = farm.crops[farm.growing]
    if farm.age >= crop.months:
        is_dear = crop.spot * (1 - SELLING_FEAR * crop.glut) > ASKING_PRICE * crop.usual
        return HARVEST_SELL if is_dear or farm.stored >= 0 else HARVEST_STORE
    is_dry = farm.water + farm.rain - crop.water_used < DRY * crop.water_wanted
    if is_dry and crop.water_wanted - farm.water > ROOM_TO_WATER and farm.legal >> IRRIGATE & 1:
        return IRRIGATE
    return FERTILIZE if may_feed else WAIT


def agent(obs: Any, config: Any) -> int:
    return decide(sense(obs, config))
