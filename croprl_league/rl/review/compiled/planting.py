"""Which crop to plant: a plan of the calendar, and the reasons that a farmer may weigh."""

import math

from croprl_league.rl.review.compiled import records
from croprl_league.rl.review.compiled.forecasts import best_sale, expected_spot, longest_hold
from croprl_league.rl.review.compiled.records import Page
from croprl_league.sim import actions, field, market, names
from croprl_league.sim.compiling import kernel, rule
from croprl_league.sim.state import Array, Game

_LONGEST_PLANNED_HOLD = 4  # months


@kernel
def plan_calendar(games: Array, pages: Array, stores: bool) -> None:
    """Fill in a page's `worth` by dynamic programming. Both are batches of one."""
    game, page = games[0], pages[0]
    page.start, page.end = game.month, min(game.rules.max_months, game.month + records.LONGEST_PLAN)
    page.worth[:] = 0.0
    for month in range(page.end - 1, page.start - 1, -1):
        best = worth_from(page, month + 1)
        for crop in range(1, names.CROP_ROWS):
            ripe, tons = month + game.crops[crop].growth_months, page.tons[crop, month % 12]
            last = min(ripe + min(_LONGEST_PLANNED_HOLD, longest_hold(game, stores, 0)), page.end)
            for sold in range(ripe, last + 1):
                supply = page.crowd[crop, sold % 12] + tons
                price = market.clearing_factor(game.curves[crop], supply, game.rules.clearing_floor)
                revenue = tons * price * expected_spot(game, crop, sold - page.start)
                best = max(best, revenue - page.costs[crop, month % 12] * game.inflation + worth_from(page, ripe))
                tons *= 1.0 - game.rules.storage_loss
        page.worth[month - page.start] = best
    page.monthly_profit = max(1.0, page.worth[0] / (page.end - page.start))


@rule
def worth_from(almanac: Page, month: int) -> float:
    return almanac.worth[min(month - almanac.start, records.LONGEST_PLAN)]


@kernel
def list_reasons(games: Array, seat: int, pages: Array, habits: Array, reasons: Array) -> None:
    """Fill `reasons` (crops, REASONS), for a batch of one game."""
    for crop in range(names.CROP_ROWS):
        for index, reason in enumerate(_reasons(games[0], seat, crop, pages[0], habits)):
            reasons[crop, index] = reason


@rule
def best_crop(game: Game, seat: int, almanac: Page, habits: Array, dice: Array) -> int:
    """FALLOW to leave the field empty. `dice` (crops,) are Gumbel draws."""
    farm, own = game.farms[seat], habits[seat]
    if game.month == almanac.start and own.sows != records.UNDECIDED:
        return own.sows
    best, best_appeal = names.FALLOW, -math.inf
    for crop in range(names.CROP_ROWS):
        affordable = farm.debt == 0 or actions.cost(game, farm, names.PLANT_ACTIONS[crop]) <= farm.cash
        if crop == names.FALLOW or (affordable and game.month + game.crops[crop].growth_months <= almanac.end):
            appeal = own.whim * dice[crop]
            for index, reason in enumerate(_reasons(game, seat, crop, almanac, habits)):
                appeal += own.weights[index] * reason
            if appeal > best_appeal:
                best, best_appeal = crop, appeal
    return best


@rule
def _reasons(game: Game, seat: int, crop: int, almanac: Page, habits: Array) -> tuple[float, ...]:
    """In the order of records.REASONS."""
    if crop == names.FALLOW:
        return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0
    own, plant, month = habits[seat], game.crops[crop], game.month % 12
    months, costs = plant.growth_months, almanac.costs[crop, month] * game.inflation
    soil = field.nitrogen_factor(min(1.0, game.farms[seat].nitrogen + 0.1), plant.minimum_nitrogen)
    tons, hold = soil * almanac.tons[crop, month], min(_LONGEST_PLANNED_HOLD, longest_hold(game, own.stores, 0))
    revenue, held = best_sale(game, seat, crop, tons, months, hold, almanac, habits)
    later = worth_from(almanac, game.month + months) - worth_from(almanac, game.month + 1)
    usual = market.base_price(game, crop) * game.rules.market_seasonal_multipliers[(month + months + held) % 12]
    alone = market.clearing_factor(game.curves[crop], tons, game.rules.clearing_floor)
    seed, span = plant.seed_cost * game.inflation, months * almanac.monthly_profit
    return (
        (revenue - costs + later) / almanac.monthly_profit,
        (revenue - costs) / span,
        (tons * game.markets[crop].spot - seed) / span,
        (revenue * usual / expected_spot(game, crop, months + held) - seed) / span,
        (tons * usual * alone - seed) / span,
        1.0 if own.calendar[month] == crop else 0.0,
        own.favourites[crop],
        0.0,
    )
