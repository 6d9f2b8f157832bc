"""Calendar: quinoa in February, corn in June and wheat in October, every year, without one look at a price.

That is the default table learnt by heart. It does well alone, and badly in another climate.
"""

from typing import Any

WAIT, IRRIGATE, FERTILIZE, HARVEST_STORE, HARVEST_SELL, SELL_INVENTORY = 0, 4, 5, 6, 7, 8
PLANT_IN = {2: 13, 6: 1, 10: 2}  # calendar month -> action id
MONTHS_TO_RIPEN = {5: 3, 1: 4, 2: 3}  # by crop id
DRY = 0.2


def agent(obs: Any) -> int:
    # Beside a field just like its own it waits its turn to sell, or its copies would all sell at once.
    wait = (obs.player + (obs.months_elapsed - obs.stored_age_months) // 4) % len(obs.farms)
    if obs.stored_crop_type and obs.stored_age_months >= wait:
        action = SELL_INVENTORY
    elif obs.active_crop_type == 0:
        action = PLANT_IN.get(obs.current_month, WAIT)
    elif obs.crop_age_months >= MONTHS_TO_RIPEN.get(obs.active_crop_type, 1):
        action = HARVEST_STORE if wait and obs.farms.count(obs.farms[obs.player]) > 1 else HARVEST_SELL
    elif obs.current_water_level < DRY and obs.expected_rainfall < 0.3:
        action = IRRIGATE
    else:
        action = WAIT
    if action == WAIT and obs.soil_nitrogen <= 0.85:
        action = FERTILIZE
    return action if action in obs.legal_actions else WAIT
