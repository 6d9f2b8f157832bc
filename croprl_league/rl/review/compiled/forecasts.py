"""What a farmer can expect a sale to fetch, from the spot price, the hype and the neighbours' fields."""

from croprl_league.sim import field, market, names
from croprl_league.sim.compiling import rule
from croprl_league.sim.state import Game

MONTHS_AT_PEAK = 3  # on average
NEIGHBOURS_HARVEST = 0.8  # of a perfect one


@rule
def expected_spot(game: Game, crop: int, ahead: int) -> float:
    now = game.markets[crop]
    spot, level, phase, at_peak = now.spot, now.hype_level, now.hype_phase, now.months_at_peak
    base, premium = market.base_price(game, crop), game.crops[crop].hype_premium - 1.0
    for month in range(game.month + 1, game.month + ahead + 1):
        if phase == names.BUILDING:
            level += 0.125
            phase = names.PEAK if level >= 1 else phase
        elif phase == names.PEAK:
            at_peak += 1
            phase = names.COLLAPSING if at_peak >= MONTHS_AT_PEAK else phase
        else:
            level = max(0.0, level - 0.25)
        target = base * game.rules.market_seasonal_multipliers[month % 12] * (1.0 + level * premium)
        spot *= 1.0 + game.rules.price_reversion_speed * (target - spot) / target
    return spot


@rule
def expected_supply(game: Game, seat: int, crop: int, ahead: int) -> float:
    """That the queues, and the others' fields, will have put on the market by then. Stores can't be seen."""
    plant, supply = game.crops[crop], game.markets[crop].backlog
    last = game.rules.max_months - 1 - game.month  # in the last month, all that stands is sold
    for month in range(min(ahead, last) + 1):
        supply *= game.rules.supply_carry_over if month else 1.0
        for other in range(game.players):
            farm = game.farms[other]
            supply += 0.0 if month else farm.queued[crop]
            ripens = farm.crop == crop and min(max(0, plant.growth_months - farm.age), last) == month
            if ripens and other != seat and farm.standing == names.PLAYING:
                supply += NEIGHBOURS_HARVEST * plant.base_yield_tons
    return supply


@rule
def expected_revenue(game: Game, seat: int, crop: int, tons: float, ahead: int) -> float:
    supply = expected_supply(game, seat, crop, ahead) + tons
    factor = market.clearing_factor(game.curves[crop], supply, game.rules.clearing_floor)
    return tons * factor * expected_spot(game, crop, ahead)


@rule
def month_of_growth(game: Game, seat: int) -> float:
    """What this month adds to the standing crop's worth, in perfect soil and water."""
    farm = game.farms[seat]
    crop = game.crops[farm.crop]
    if farm.crop == names.FALLOW or farm.age >= crop.growth_months:
        return 0.0
    revenue = expected_revenue(game, seat, farm.crop, crop.base_yield_tons, crop.growth_months - farm.age)
    return revenue * field.season_factor(game, crop) / crop.growth_months
