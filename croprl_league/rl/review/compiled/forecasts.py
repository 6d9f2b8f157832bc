"""What a farmer can expect a sale to fetch, from the spot price, the hype, and the neighbours' fields and stores.

Here and in the other files, `habits` is (players,) of HABITS.
"""

from croprl_league.rl.review.compiled.records import CropTable
from croprl_league.sim import market, names
from croprl_league.sim.compiling import rule
from croprl_league.sim.state import Array, Farm, Game

MONTHS_AT_PEAK = 3  # on average
LONGEST_HOLD = 5  # months


@rule
def expected_spot(game: Game, crop: int, ahead: int) -> float:
    now = game.markets[crop]
    spot, level, phase, at_peak = now.spot, now.hype_level, now.hype_phase, now.months_at_peak
    base, premium = market.base_price(game, crop), game.crops[crop].hype_premium - 1.0
    for month in range(game.month + 1, game.month + ahead + 1):
        if phase == names.BUILDING:
            level += market.HYPE_RISE
            phase = names.PEAK if level >= 1 else phase
        elif phase == names.PEAK:
            at_peak += 1
            phase = names.COLLAPSING if at_peak >= MONTHS_AT_PEAK else phase
        else:
            level = max(0.0, level - market.HYPE_FALL)
        target = base * game.rules.market_seasonal_multipliers[month % 12] * (1.0 + level * premium)
        spot *= 1.0 + game.rules.price_reversion_speed * (target - spot) / target
    return spot


@rule
def usual_tons(game: Game, farm: Farm, table: CropTable) -> float:
    """Of its standing crop when ripe, going by the month of planting alone."""
    return table.tons[farm.crop, (game.month - farm.age) % 12]


@rule
def _arrivals(game: Game, seat: int, crop: int, ahead: int, table: CropTable, habits: Array) -> float:
    """The tons that the queues, and the others' fields and stores, will put on the market in that month."""
    tons, last = 0.0, game.rules.max_months - 1 - game.month  # in the last month, all is sold
    for other in range(game.players):
        farm, booked = game.farms[other], habits[other].booked[crop] - game.month
        tons += 0.0 if ahead else farm.queued[crop]
        if other == seat or farm.standing != names.PLAYING:
            continue
        if farm.stored_crop == crop:
            tons += farm.stored_tons if ahead == min(booked if booked >= 0 else 1, last) else 0.0
            booked = -1  # a booking is for the older lot
        if farm.crop == crop and ahead == min(max(0, game.crops[crop].growth_months - farm.age, booked), last):
            tons += habits[other].yield_share * usual_tons(game, farm, table)
    return tons


@rule
def best_sale(
    game: Game, seat: int, crop: int, tons: float, ready: int, hold: int, table: CropTable, habits: Array
) -> tuple[float, int]:
    """What tons that are `ready` in so many months can fetch, if held for up to `hold` more. And for how many."""
    farm, rules, supply = game.farms[seat], game.rules, game.markets[crop].backlog
    last = rules.max_months - 1 - game.month
    best, held = -1.0, 0
    for ahead in range(min(ready + hold, last) + 1):
        supply *= rules.supply_carry_over if ahead else 1.0
        supply += _arrivals(game, seat, crop, ahead, table, habits)
        supply += farm.stored_tons if ahead == 1 and ready > 0 and farm.stored_crop == crop else 0.0
        if ahead >= min(ready, last):
            factor = market.clearing_factor(game.curves[crop], supply + tons, rules.clearing_floor)
            revenue = tons * factor * expected_spot(game, crop, ahead)
            if revenue > best:
                best, held = revenue, ahead - ready
            tons *= 1.0 - rules.storage_loss
    return best, held


@rule
def longest_hold(game: Game, stores: int, age: int) -> int:
    return max(0, min(LONGEST_HOLD, game.rules.max_storage_age - age)) if stores else 0
