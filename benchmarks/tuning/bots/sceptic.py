"""Sceptic: rules crops out by thresholds, picks among the rest, and grows less patient as its store ages.

Ten parameters. The tuner was not developed on it: keep it so.
"""

from typing import Any

from senses import FERTILIZE, HARVEST_SELL, HARVEST_STORE, IRRIGATE, PLANT, SELL_INVENTORY, WAIT, Farm, sense

LEAST_SEASON = 0.5
MOST_GLUT = 1.0
MOST_RIVALS = 1
PICKS_BY = "harvest"  # or "month" or "bargain"
SOIL_FOR_GREEDY_CROPS = 0.5
CALM_MARKET = 0.3  # sells when the glut is below this
IMPATIENCE = 0.3  # which rises by this much a month
RAIN_ENOUGH = 0.3
HUNGRY = 0.55
CASH_KEPT = 2000.0


def decide(farm: Farm) -> int:
    if farm.stored >= 0:
        is_calm = farm.crops[farm.stored].glut < CALM_MARKET + IMPATIENCE * farm.stored_age
        if is_calm or farm.stored_age >= 5:
            return SELL_INVENTORY
    if farm.growing < 0:
        best, most = WAIT, 0.0
        for index in range(6):
            crop = farm.crops[index]
            is_crowded = crop.glut > MOST_GLUT or crop.rivals > MOST_RIVALS
            is_starved = crop.nitrogen_used > 0.065 and farm.nitrogen < SOIL_FOR_GREEDY_CROPS
            if is_crowded or is_starved or crop.in_season < LEAST_SEASON or crop.months > farm.months_left:
                continue
            worth = crop.tons * crop.spot
            if PICKS_BY == "month":
                worth *= crop.in_season / crop.months
            elif PICKS_BY == "bargain":
                worth = crop.spot / crop.usual
            if worth > most and farm.legal >> PLANT[index] & 1:
                best, most = PLANT[index], worth
        if best != WAIT:
            return best
    else:
        crop = farm.crops[farm.growing]
        if farm.age >= crop.months:
            return HARVEST_SELL if crop.glut < CALM_MARKET or farm.stored >= 0 else HARVEST_STORE
        is_dry = farm.rain < RAIN_ENOUGH and farm.water < 0.6 * crop.water_wanted
        if is_dry and farm.cash > CASH_KEPT and farm.legal >> IRRIGATE & 1:
            return IRRIGATE
    return FERTILIZE if farm.nitrogen < HUNGRY and farm.cash > CASH_KEPT and farm.legal >> FERTILIZE & 1 else WAIT


def agent(obs: Any, config: Any) -> int:
    return decide(sense(obs, config))
