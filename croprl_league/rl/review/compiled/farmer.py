"""A good farmer, who plays every seat of a review's futures. It plans the calendar, stores, and borrows if it must."""

from typing import Any, TypeAlias

from croprl_league.rl.review.compiled.forecasts import expected_revenue, month_of_growth
from croprl_league.sim import actions, field, luck, names
from croprl_league.sim.compiling import rule
from croprl_league.sim.state import Game, record

Page: TypeAlias = Any  # a record of ALMANAC
Habits: TypeAlias = Any  # a record of HABITS

LONGEST_PLAN = 24  # months

# By crop and the month of planting, from 0 for January. `worth` is by months from the plan's start.
ALMANAC = record(
    integers="start",
    tons=("f8", (names.CROP_ROWS, 12)),
    costs=("f8", (names.CROP_ROWS, 12)),  # seed, water and nitrogen, before inflation
    worth=("f8", LONGEST_PLAN + 1),  # of an empty field, from then until the game ends
)

HABITS = record(integers="stores", taste=("f8", names.CROP_ROWS))  # taste: the factor on a crop's expected revenue

_LONGEST_HOLD = 4  # months
_PATIENCE = 0.97  # of a sale's worth, for each month that it waits: rivals whom it can't see may sell first
_WATER_KEPT = 1.3  # some of a watering is still there next month
_MONTHS_OF_A_BAG = 3  # that its nitrogen helps growth
_RESERVE = 6  # months of bills that it keeps in cash


@rule
def choose(game: Game, seat: int, almanac: Page, habits: Habits) -> int:
    """The most urgent thing left to do this month."""
    farm = game.farms[seat]
    crop, reserve = game.crops[farm.crop], _RESERVE * game.rules.monthly_fixed_cost
    if farm.debt == 0 and farm.cash < reserve / 3 and game.rules.loan_chunk > 0:
        return names.TAKE_LOAN
    if farm.crop != names.FALLOW and farm.age >= crop.growth_months:
        tons = field.yield_potential(game, farm) * crop.base_yield_tons
        waits = habits.stores == 1 and _gains_by_waiting(game, seat, farm.crop, tons, 0)
        keeps_store = farm.stored_tons * game.markets[farm.stored_crop].spot > tons * game.markets[farm.crop].spot
        return names.HARVEST_STORE if waits and not keeps_store else names.HARVEST_SELL
    best = _best_crop(game, seat, almanac, habits) if farm.crop == names.FALLOW else names.FALLOW
    if best != names.FALLOW:
        planting = names.PLANT_ACTIONS[best]
        return planting if actions.cost(game, farm, planting) <= farm.cash else names.TAKE_LOAN
    if farm.stored_tons > 0 and not _gains_by_waiting(game, seat, farm.stored_crop, farm.stored_tons, farm.stored_age):
        return names.SELL_INVENTORY
    growth = month_of_growth(game, seat)
    water, bag = actions.cost(game, farm, names.IRRIGATE), actions.cost(game, farm, names.FERTILIZE)
    if farm.cash >= water and _watering_gain(game, seat, growth) > water:
        return names.IRRIGATE
    if farm.cash >= bag + reserve and _feeding_gain(game, seat, growth) > bag:
        return names.FERTILIZE
    return names.REPAY_LOAN if farm.loan_rate > 0 and farm.cash > farm.debt + 3 * reserve else names.WAIT


@rule
def _best_crop(game: Game, seat: int, almanac: Page, habits: Habits) -> int:
    """FALLOW if the field is worth more a month from now."""
    farm, now, month = game.farms[seat], game.month - almanac.start, game.month % 12
    best, best_worth = names.FALLOW, almanac.worth[now + 1]
    for crop in range(1, names.CROP_ROWS):
        months = game.crops[crop].growth_months
        affordable = farm.debt == 0 or actions.cost(game, farm, names.PLANT_ACTIONS[crop]) <= farm.cash
        if affordable and game.month + months <= game.rules.max_months:
            soil = field.nitrogen_factor(min(1.0, farm.nitrogen + 0.1), game.crops[crop].minimum_nitrogen)
            revenue = expected_revenue(game, seat, crop, soil * almanac.tons[crop, month], months) * habits.taste[crop]
            worth = revenue - almanac.costs[crop, month] * game.inflation + almanac.worth[now + months]
            if worth > best_worth:
                best, best_worth = crop, worth
    return best


@rule
def _gains_by_waiting(game: Game, seat: int, crop: int, tons: float, age: int) -> bool:
    today, longest = 0.0, min(_LONGEST_HOLD, game.rules.max_storage_age - age, game.rules.max_months - 1 - game.month)
    for ahead in range(longest + 1):
        revenue = expected_revenue(game, seat, crop, tons * (1.0 - game.rules.storage_loss) ** ahead, ahead)
        if ahead == 0:
            today = revenue
        elif revenue * _PATIENCE**ahead > today:
            return True
    return False


@rule
def _watering_gain(game: Game, seat: int, growth: float) -> float:
    farm = game.farms[seat]
    crop = game.crops[farm.crop]
    optimum, change = crop.optimal_water_level, game.forecast - crop.water_utilised
    dry = field.water_factor(luck.clip(farm.water + change, 0.0, optimum), optimum)
    gain = 0.0
    for times in range(1, 3):  # a parched field may need two before either shows
        watered = min(farm.water + times * crop.irrigate_amount, optimum)
        gain = max(gain, (field.water_factor(luck.clip(watered + change, 0.0, optimum), optimum) - dry) / times)
    return growth * gain * (_WATER_KEPT if farm.age + 1 < crop.growth_months else 1.0)


@rule
def _feeding_gain(game: Game, seat: int, growth: float) -> float:
    farm, boost = game.farms[seat], game.rules.fertilize_nitrogen_boost
    added, minimum = min(boost, 1.0 - farm.nitrogen), game.crops[farm.crop].minimum_nitrogen
    bag, land = actions.cost(game, farm, names.FERTILIZE), game.rules.base_land_price * game.inflation
    if game.month + 1 < game.rules.max_months and boost > 0:  # a later, whole bag would restore the land as well
        land = min(land, 1.001 * bag / boost)
    richer = field.nitrogen_factor(farm.nitrogen + added, minimum) - field.nitrogen_factor(farm.nitrogen, minimum)
    return added * land + growth * richer * (1 if added < boost else _MONTHS_OF_A_BAG)
