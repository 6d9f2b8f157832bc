"""The one definition of the feature vector. Environments compile it, and exported bots carry its source.

It may read only what a bot's observation holds, and a test compares the two.
"""

import numpy as np

from croprl_league.rl.compiled.layout import AT, BOOKING_MONTHS, LIMIT
from croprl_league.sim import field, market, money, names
from croprl_league.sim.compiling import rule
from croprl_league.sim.luck import clip
from croprl_league.sim.state import Array, Farm, Game

STEEPNESS = (0.5, 1.0, 0.25, 0.0)  # by shape
TREND = (0.0, 1.0, 0.0, -1.0)  # by hype phase
HALF, QUARTER = np.float32(0.5), np.float32(0.25)  # sums of the vector's own type need no converting


@rule
def bounded(value: float) -> float:
    return clip(value, -LIMIT, LIMIT)


@rule
def describe_climate(game: Game, out: Array) -> None:
    """Fill in what stays the same all game."""
    for crop in range(1, names.CROP_ROWS):
        plant, curve, place = game.crops[crop], game.curves[crop], crop - 1
        out[AT.base + place] = bounded(curve["base"] * plant.base_yield_tons / (2000 * plant.growth_months) - 1.0)
        out[AT.capacity + place] = bounded(curve.i0 * (0.5 / curve.t))
        out[AT.below_target + place] = bounded(curve.below_target)
        out[AT.below_shape + place] = STEEPNESS[curve.below_func]
        out[AT.above_target + place] = bounded(curve.above_target)
        out[AT.above_shape + place] = STEEPNESS[curve.above_func]


@rule
def describe_month(game: Game, out: Array) -> None:
    """Fill in what all seats share and only a month end changes."""
    months_left = game.rules.max_months - game.month
    out[AT.time_left] = months_left / game.rules.max_months
    out[AT.last_year] = max(0, 12 - months_left) / 11
    for month in range(12):
        out[AT.month + month] = 0.0
    out[AT.month + game.month % 12] = 1.0
    out[AT.rain] = game.forecast
    out[AT.inflation] = bounded(game.inflation - 1.0)
    for crop in range(1, names.CROP_ROWS):
        describe_market(game, crop, out)
    for crop in range(names.FIRST_HYPE_CROP, names.CROP_ROWS):
        out[AT.hype_level + crop - names.FIRST_HYPE_CROP] = game.markets[crop].hype_level
        out[AT.hype_trend + crop - names.FIRST_HYPE_CROP] = TREND[game.markets[crop].hype_phase]


@rule
def describe_market(game: Game, crop: int, out: Array) -> None:
    curve, now, place = game.curves[crop], game.markets[crop], crop - 1
    per_two_harvests, floor = 0.5 / curve.t, game.rules.clearing_floor
    out[AT.spot + place] = 2.0 * (now.spot / market.base_price(game, crop) - 1.0)
    out[AT.backlog + place] = bounded(now.backlog * per_two_harvests)
    out[AT.last_sold + place] = bounded(now.cleared_tons * per_two_harvests)
    out[AT.one_seller + place] = bounded(2.0 * market.clearing_factor(curve, now.backlog + curve.t, floor) - 2.0)
    out[AT.two_sellers + place] = bounded(2.0 * market.clearing_factor(curve, now.backlog + 2 * curve.t, floor) - 2.0)


@rule
def describe_village(game: Game, out: Array) -> None:
    """Fill in what all seats share at this step, with every farm counted as a neighbour. Its places must be zeros."""
    if game.ending == names.RUNNING:
        out[AT.slots_left] = (game.rules.action_slots - game.slot) / game.rules.action_slots
    for seat in range(game.players):
        if game.farms[seat].standing == names.PLAYING:
            out[AT.neighbours] += QUARTER
            out[growers_place(game, game.farms[seat])] += HALF


@rule
def growers_place(game: Game, farm: Farm) -> int:
    """A fallow field is counted in `water`, which is written over later. That costs less than a branch."""
    wait = min(max(game.crops[farm.crop].growth_months - farm.age, 0), 3)
    return int(AT.water if farm.crop <= names.FALLOW else AT.growers + 4 * (farm.crop - 1) + wait)


@rule
def describe_seat(game: Game, seat: int, out: Array) -> None:
    """Complete `out` (features,), which holds the climate, the month, the village, and zeros."""
    farm = game.farms[seat]
    if farm.standing == names.PLAYING:
        out[AT.neighbours] -= QUARTER
        out[growers_place(game, farm)] -= HALF
    describe_field(game, farm, out)
    describe_holdings(game, farm, out)


@rule
def describe_field(game: Game, farm: Farm, out: Array) -> None:
    crop = game.crops[farm.crop]
    out[AT.crop + max(farm.crop - 1, 0)] = min(farm.crop, 1)
    if farm.age:
        out[AT.age] = bounded(farm.age / crop.growth_months)
        out[AT.ripe] = farm.age >= crop.growth_months
        out[AT.health] = farm.health / crop.growth_months
        out[AT.yield_potential] = field.yield_potential(game, farm)
    out[AT.water] = bounded(farm.water / crop.optimal_water_level)
    out[AT.nitrogen] = 2.0 * farm.nitrogen - 1.0


@rule
def describe_holdings(game: Game, farm: Farm, out: Array) -> None:
    if farm.stored_crop > names.FALLOW:
        out[AT.stored + farm.stored_crop - 1] = bounded(farm.stored_tons / game.curves[farm.stored_crop].t)
        out[AT.stored_age] = farm.stored_age / (game.rules.max_storage_age + 1)
    if money.has_queue(farm):
        for crop in range(1, names.CROP_ROWS):
            out[AT.queued + crop - 1] = bounded(farm.queued[crop] / game.curves[crop].t)
    out[AT.cash] = farm.cash / (abs(farm.cash) + 10000)
    out[AT.debt] = bounded(farm.debt * 0.0001)
    out[AT.offered_rate] = bounded(5 * money.interest_rate(game, farm))
    out[AT.loan_rate] = bounded(5 * farm.loan_rate)
    out[AT.overdrawn] = farm.months_overdrawn
    out[AT.posts] = farm.posts / names.POSTS_PER_MONTH


@rule
def describe_bookings(game: Game, bookings: Array, seat: int, out: Array) -> None:
    """Fill in the forum's places, which must be zeros. `bookings` (players, CROP_ROWS) holds the months booked."""
    for other in range(game.players):
        start, weight = (AT.own_booking, 1.0) if other == seat else (AT.booked, 0.5)
        if game.farms[other].standing == names.PLAYING:
            for crop in range(1, names.CROP_ROWS):
                ahead = bookings[other, crop] - game.month
                if 0 <= ahead < BOOKING_MONTHS:
                    out[start + BOOKING_MONTHS * (crop - 1) + ahead] += weight
