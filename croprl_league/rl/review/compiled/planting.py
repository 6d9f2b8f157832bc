"""Which crop to plant: a plan of the calendar, and the reasons that a farmer may weigh."""

import math

from croprl_league.rl.review.compiled import records
from croprl_league.rl.review.compiled.forecasts import best_sale, expected_spot, longest_hold
from croprl_league.rl.review.compiled.records import CropTable
from croprl_league.sim import actions, field, market, names
from croprl_league.sim.compiling import kernel, rule
from croprl_league.sim.state import Array, Game

_LONGEST_PLANNED_HOLD = 4  # months


@kernel
def plan_calendar(games: Array, tables: Array, stores: bool) -> None:
    """Fill in a table's `worth` by dynamic programming. Both are batches of one."""
    game, table = games[0], tables[0]
    table.start, table.end = game.month, min(game.rules.max_months, game.month + records.LONGEST_PLAN)
    table.worth[:] = 0.0
    for month in range(table.end - 1, table.start - 1, -1):
        best = worth_from(table, month + 1)
        for crop in range(1, names.CROP_ROWS):
            ripe, tons = month + game.crops[crop].growth_months, table.tons[crop, month % 12]
            last = min(ripe + min(_LONGEST_PLANNED_HOLD, longest_hold(game, stores, 0)), table.end)
            for sold in range(ripe, last + 1):
                supply = table.crowd[crop, sold % 12] + tons
                price = market.clearing_factor(game.curves[crop], supply, game.rules.clearing_floor)
                revenue = tons * price * expected_spot(game, crop, sold - table.start)
                best = max(best, revenue - table.costs[crop, month % 12] * game.inflation + worth_from(table, ripe))
                tons *= 1.0 - game.rules.storage_loss
        table.worth[month - table.start] = best
    table.monthly_profit = max(1.0, table.worth[0] / (table.end - table.start))


@rule
def worth_from(table: CropTable, month: int) -> float:
    return table.worth[min(month - table.start, records.LONGEST_PLAN)]


@kernel
def list_reasons(games: Array, seat: int, tables: Array, habits: Array, reasons: Array) -> None:
    """Fill `reasons` (crops, REASONS), for a batch of one game."""
    for crop in range(names.CROP_ROWS):
        for index, reason in enumerate(_reasons(games[0], seat, crop, tables[0], habits)):
            reasons[crop, index] = reason


@rule
def best_crop(game: Game, seat: int, table: CropTable, habits: Array, dice: Array) -> int:
    """FALLOW to leave the field empty. `dice` (crops,) are Gumbel draws."""
    farm, own = game.farms[seat], habits[seat]
    if game.month == table.start and own.sows != records.UNDECIDED:
        return own.sows
    best, best_appeal = names.FALLOW, -math.inf
    for crop in range(names.CROP_ROWS):
        affordable = farm.debt == 0 or actions.cost(game, farm, names.PLANT_ACTIONS[crop]) <= farm.cash
        if crop == names.FALLOW or (affordable and game.month + game.crops[crop].growth_months <= table.end):
            appeal = own.chance * dice[crop]
            for index, reason in enumerate(_reasons(game, seat, crop, table, habits)):
                appeal += own.weights[index] * reason
            if appeal > best_appeal:
                best, best_appeal = crop, appeal
    return best


@rule
def _reasons(game: Game, seat: int, crop: int, table: CropTable, habits: Array) -> tuple[float, ...]:
    """In the order of records.REASONS."""
    if crop == names.FALLOW:
        return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0
    own, plant, month = habits[seat], game.crops[crop], game.month % 12
    months, costs = plant.growth_months, table.costs[crop, month] * game.inflation
    soil = field.nitrogen_factor(min(1.0, game.farms[seat].nitrogen + 0.1), plant.minimum_nitrogen)
    tons, hold = soil * table.tons[crop, month], min(_LONGEST_PLANNED_HOLD, longest_hold(game, own.stores, 0))
    revenue, held = best_sale(game, seat, crop, tons, months, hold, table, habits)
    later = worth_from(table, game.month + months) - worth_from(table, game.month + 1)
    usual = market.base_price(game, crop) * game.rules.market_seasonal_multipliers[(month + months + held) % 12]
    alone = market.clearing_factor(game.curves[crop], tons, game.rules.clearing_floor)
    seed, span = plant.seed_cost * game.inflation, months * table.monthly_profit
    return (
        (revenue - costs + later) / table.monthly_profit,
        (revenue - costs) / span,
        (tons * game.markets[crop].spot - seed) / span,
        (revenue * usual / expected_spot(game, crop, months + held) - seed) / span,
        (tons * usual * alone - seed) / span,
        1.0 if own.calendar[month] == crop else 0.0,
        own.favourites[crop],
        0.0,
    )
