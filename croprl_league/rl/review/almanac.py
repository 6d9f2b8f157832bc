"""What each crop yields and costs in each month of a usual year, and the best calendar that follows from that."""

import numpy as np

from croprl_league.rl.review.compiled.farmer import ALMANAC, LONGEST_PLAN
from croprl_league.sim import field, market, names
from croprl_league.sim.state import Array, Game

_CROPS = range(1, names.CROP_ROWS)
_HASTE = 0.6  # a farmer with no plan values a month at this share of a planner's, and so seldom leaves one idle
_CROWDING = 0.1  # harvests of its own that each other farm adds to a crop's usual supply


class Almanac:
    def __init__(self, game: Game) -> None:
        self._game, self._page = game, np.zeros(1, ALMANAC)
        self._profits = np.zeros((names.CROP_ROWS, 12))
        for crop in _CROPS:
            for month in range(12):
                tons, costs = _usual_harvest(game, crop, month)
                self._page["tons"][0, crop, month], self._page["costs"][0, crop, month] = tons, costs
                self._profits[crop, month] = _usual_revenue(game, crop, month, tons) - costs

    def pages(self, start: int, ends: Array, plans: Array, inflation: float) -> Array:
        """(n,) of ALMANAC, for games that go from the month `start` to each of `ends`.

        Where `plans` is false, every month is worth the same, so the farmer just grows what pays best now.
        """
        lengths, which = np.unique(ends - start, return_inverse=True)
        pages, growth = self._page.repeat(len(lengths)), self._game.crops["growth_months"][1:]
        worth = np.zeros((len(lengths), LONGEST_PLAN + 1))
        for now in reversed(range(lengths.max())):
            later = worth[:, np.minimum(now + growth, LONGEST_PLAN)]
            planted = (inflation * self._profits[1:, (start + now) % 12] + later) * (now + growth <= lengths[:, None])
            worth[:, now] = np.maximum(worth[:, now + 1], planted.max(axis=1))
        pages["start"], pages["worth"] = start, worth
        pages, left = pages[which], np.maximum(lengths[:, None] - np.arange(LONGEST_PLAN + 1), 0)
        pages["worth"][~plans] = (_HASTE * worth[:, :1] * left / lengths[:, None])[which[~plans]]
        return pages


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


def _usual_revenue(game: Game, crop: int, planted: int, tons: float) -> float:
    curve, rules = game.curves[crop], game.rules
    price = curve["base"] * rules.market_seasonal_multipliers[(planted + game.crops[crop].growth_months) % 12]
    supply = tons * (1 + _CROWDING * (game.players - 1) / max(1 - rules.supply_carry_over, 0.2))
    return float(tons * price * market.clearing_factor(curve, supply, rules.clearing_floor))
