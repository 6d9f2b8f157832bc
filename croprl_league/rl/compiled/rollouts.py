"""A plain, fast way to farm, which look-ahead plays for any seat that it is not told how to play."""

from croprl_league.sim import actions, flow, market, money, names
from croprl_league.sim.compiling import kernel, rule
from croprl_league.sim.state import Array, Farm, Game


@rule
def monthly_profit(game: Game, farm: Farm, crop: int) -> float:
    """A guess at what this crop would earn a month, sold beside the neighbours who grow it now."""
    plant, curve = game.crops[crop], game.curves[crop]
    if game.month + plant.growth_months > game.rules.max_months:
        return 0.0
    strength, backlog = 0.0, game.markets[crop].backlog + farm.queued[crop]
    for month in range(game.month, game.month + plant.growth_months):
        in_season = plant.optimal_seasons >> names.SEASON_OF_MONTH[month % 12] & 1
        strength += 1.0 if in_season else game.rules.off_season_multiplier
        backlog *= game.rules.supply_carry_over
    tons = plant.base_yield_tons * strength / plant.growth_months
    supply = backlog + tons
    for seat in range(game.players):
        if game.farms[seat].crop == crop and game.farms[seat].standing == names.PLAYING:
            supply += tons * game.rules.supply_carry_over
    spot = 0.3 * game.markets[crop].spot + 0.7 * market.target_price(game, crop)
    revenue = tons * spot * market.clearing_factor(curve, supply, game.rules.clearing_floor)
    bags = max(0.0, -plant.nitrogen_impact) / max(game.rules.fertilize_nitrogen_boost, 0.01)
    seed, bag = actions.cost(game, farm, names.PLANT_ACTIONS[crop]), actions.cost(game, farm, names.FERTILIZE)
    return (revenue - seed) / plant.growth_months - bags * bag


@rule
def best_planting(game: Game, farm: Farm) -> int:
    best, best_profit = names.WAIT, 0.0
    for crop in range(1, names.CROP_ROWS):
        profit = monthly_profit(game, farm, crop)
        if profit > best_profit and can(game, farm, names.PLANT_ACTIONS[crop]):
            best, best_profit = names.PLANT_ACTIONS[crop], profit
    return best


@rule
def can(game: Game, farm: Farm, action: int) -> bool:
    return actions.refusal(game, farm, action) == names.LEGAL


@rule
def routine(game: Game, farm: Farm) -> int:
    if farm.standing != names.PLAYING or game.ending != names.RUNNING:
        return names.WAIT
    crop = game.crops[farm.crop]
    if farm.crop == names.FALLOW:
        planting = best_planting(game, farm)
        if planting != names.WAIT:
            return planting
    elif farm.age >= crop.growth_months:
        return names.HARVEST_SELL
    elif farm.water + game.forecast - crop.water_utilised < 0.5 * crop.optimal_water_level:
        has_room = crop.optimal_water_level - farm.water > 0.6 * crop.irrigate_amount
        if has_room and can(game, farm, names.IRRIGATE):
            return names.IRRIGATE
    if farm.stored_age > 0:
        return names.SELL_INVENTORY
    if farm.nitrogen < farm.nitrogen + game.rules.fertilize_nitrogen_boost <= 1 and can(game, farm, names.FERTILIZE):
        return names.FERTILIZE
    return names.WAIT


@rule
def choose_routine(game: Game, chosen: Array, first_seat: int = 0) -> None:
    for seat in range(first_seat, game.players):
        chosen[seat] = routine(game, game.farms[seat])


@kernel
def routine_actions(games: Array, chosen: Array, first_seat: int) -> None:
    """Fill `chosen` (n, players), from this seat on."""
    for index in range(len(games)):
        choose_routine(games[index], chosen[index], first_seat)


@kernel
def roll_games(games: Array, until_month: int, chosen: Array) -> None:
    """Play each game by the routine until that month begins, or to its end. `chosen` (players,) is scratch."""
    for index in range(len(games)):
        game = games[index]
        while game.month < until_month and game.ending == names.RUNNING:
            choose_routine(game, chosen)
            flow.step(game, chosen)


@kernel
def value_guessed_farms(games: Array, known_seat: int) -> None:
    """Set the net worth of farms whose contents were just made up, so that their next reward is that step's alone."""
    for index in range(len(games)):
        for seat in range(games[index].players):
            if seat != known_seat:
                money.revalue(games[index], games[index].farms[seat])
                games[index].farms[seat].reward = 0.0
