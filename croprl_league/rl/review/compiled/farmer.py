"""A good farmer, who plays every seat of a review's futures. It times its sales, and borrows if it must."""

from croprl_league.rl.review.compiled.forecasts import best_sale, longest_hold
from croprl_league.rl.review.compiled.planting import best_crop
from croprl_league.rl.review.compiled.records import CropTable
from croprl_league.sim import actions, field, luck, names
from croprl_league.sim.compiling import rule
from croprl_league.sim.state import Array, Game

_WATER_KEPT = 1.3  # some of a watering is still there next month
_MONTHS_OF_A_BAG = 3  # that its nitrogen helps growth
_RESERVE = 6  # months of bills that it keeps in cash


@rule
def choose(game: Game, seat: int, table: CropTable, habits: Array, dice: Array) -> int:
    """The most urgent thing left to do this month."""
    farm, reserve = game.farms[seat], _RESERVE * game.rules.monthly_fixed_cost
    if farm.debt == 0 and farm.cash < reserve / 3 and game.rules.loan_chunk > 0:
        return names.TAKE_LOAN
    action = choose_trade(game, seat, table, habits, dice)
    if action != names.WAIT:
        return action if actions.cost(game, farm, action) <= max(farm.cash, 0.0) else names.TAKE_LOAN
    growth = _month_of_growth(game, seat, table, habits)
    water, bag = actions.cost(game, farm, names.IRRIGATE), actions.cost(game, farm, names.FERTILIZE)
    if farm.cash >= water and _watering_gain(game, seat, growth) > water:
        return names.IRRIGATE
    if farm.cash >= bag + reserve and _feeding_gain(game, seat, growth) > bag:
        return names.FERTILIZE
    return names.REPAY_LOAN if farm.loan_rate > 0 and farm.cash > farm.debt + 3 * reserve else names.WAIT


@rule
def choose_trade(game: Game, seat: int, table: CropTable, habits: Array, dice: Array) -> int:
    """A harvest, a planting or a sale, which are all that the other farms can feel. Or WAIT."""
    farm = game.farms[seat]
    if farm.crop == names.FALLOW:
        crop = best_crop(game, seat, table, habits, dice)
        if crop != names.FALLOW:
            return names.PLANT_ACTIONS[crop]
    elif farm.age >= game.crops[farm.crop].growth_months:
        tons = field.yield_potential(game, farm) * game.crops[farm.crop].base_yield_tons
        gain = _gain_by_holding(game, seat, farm.crop, tons, 0, table, habits)
        lost = _gain_by_holding(game, seat, farm.stored_crop, farm.stored_tons, farm.stored_age, table, habits)
        return names.HARVEST_STORE if gain > lost else names.HARVEST_SELL  # the store holds one lot
    if farm.stored_tons > 0:
        gain = _gain_by_holding(game, seat, farm.stored_crop, farm.stored_tons, farm.stored_age, table, habits)
        return names.WAIT if gain > 0 else names.SELL_INVENTORY
    return names.WAIT


@rule
def _gain_by_holding(game: Game, seat: int, crop: int, tons: float, age: int, table: CropTable, habits: Array) -> float:
    booked, hold = habits[seat].booked[crop], longest_hold(game, habits[seat].stores, age)
    if tons > 0 and booked >= game.month:
        return tons * (booked - game.month)  # it keeps its word, whatever the price
    if tons == 0 or hold == 0:
        return 0.0
    best, held = best_sale(game, seat, crop, tons, 0, hold, table, habits)
    return best - best_sale(game, seat, crop, tons, 0, 0, table, habits)[0] if held else 0.0


@rule
def _month_of_growth(game: Game, seat: int, table: CropTable, habits: Array) -> float:
    """What this month adds to the standing crop's worth, in perfect soil and water."""
    farm = game.farms[seat]
    crop = game.crops[farm.crop]
    left = crop.growth_months - farm.age
    if farm.crop == names.FALLOW or left <= 0:
        return 0.0
    revenue, _ = best_sale(game, seat, farm.crop, crop.base_yield_tons, left, 0, table, habits)
    return revenue * field.season_factor(game, crop) / crop.growth_months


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
