"""What each crop yields and costs in each month of a usual year."""

import numpy as np

from croprl_league.rl.review.compiled.records import CROP_TABLE
from croprl_league.sim import field, names
from croprl_league.sim.state import Array, Game


def crop_table_of(game: Game) -> Array:
    """A batch of one table, with its `tons` and `costs`."""
    tables = np.zeros(1, CROP_TABLE)
    for crop in range(1, names.CROP_ROWS):
        for month in range(12):
            tables["tons"][0, crop, month], tables["costs"][0, crop, month] = _usual_harvest(game, crop, month)
    return tables


def _usual_harvest(game: Game, crop: int, planted: int) -> tuple[float, float]:
    """Its tons and costs, with the field topped up whenever that pays."""
    plant, rules = game.crops[crop], game.rules
    monthly_worth = plant.base_yield_tons * game.curves[crop]["base"] / plant.growth_months
    nitrogen_price = min(rules.base_land_price, rules.cost_fertilize / max(rules.fertilize_nitrogen_boost, 1e-9))
    health, optimum, costs = 0.0, plant.optimal_water_level, plant.seed_cost
    for month in range(planted, planted + plant.growth_months):
        season = names.SEASON_OF_MONTH[month % 12]
        timing = 1.0 if plant.optimal_seasons >> season & 1 else rules.off_season_multiplier
        lack = min(optimum, max(0.0, plant.water_utilised - rules.weather_seasonal_baselines[season]))
        watered, dry = (timing * field.water_factor(max(0, optimum - lack * months), optimum) for months in (1, 2))
        bill = rules.cost_irrigate * min(2.0, lack / max(plant.irrigate_amount, 1e-9))
        pays = monthly_worth * (watered - dry) > bill
        health += watered if pays else dry
        costs += bill * pays + nitrogen_price * max(0.0, -plant.nitrogen_impact)
    return plant.base_yield_tons * health / plant.growth_months, costs
