"""The one definition of the feature vector. Environments compile it, and exported bots carry its source.

It may read only what a bot's observation holds, and a test compares the two.
"""

from croprl_league.rl.compiled.layout import AT, LIMIT
from croprl_league.sim import field, market, money, names
from croprl_league.sim.compiling import rule
from croprl_league.sim.luck import clip
from croprl_league.sim.state import Array, Farm, Game

STEEPNESS = (0.5, 1.0, 0.25, 0.0)  # by shape
TREND = (0.0, 1.0, 0.0, -1.0)  # by hype phase


@rule
def bounded(value: float) -> float:
    return clip(value, -LIMIT, LIMIT)


@rule
def describe_month(game: Game, out: Array) -> None:
    """Fill in what all seats share and only a month end changes. `out` (features,) must be zeros."""
    months_left = game.rules.max_months - game.month
    out[AT.time_left] = months_left / game.rules.max_months
    out[AT.last_year] = max(0, 12 - months_left) / 11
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
    plant, curve, now, place = game.crops[crop], game.curves[crop], game.markets[crop], crop - 1
    per_two_harvests, floor = 0.5 / curve.t, game.rules.clearing_floor
    out[AT.base + place] = bounded(curve["base"] * plant.base_yield_tons / (2000 * plant.growth_months) - 1.0)
    out[AT.capacity + place] = bounded(curve.i0 * per_two_harvests)
    out[AT.below_target + place] = bounded(curve.below_target)
    out[AT.below_shape + place] = STEEPNESS[curve.below_func]
    out[AT.above_target + place] = bounded(curve.above_target)
    out[AT.above_shape + place] = STEEPNESS[curve.above_func]
    out[AT.spot + place] = 2.0 * (now.spot / market.base_price(game, crop) - 1.0)
    out[AT.backlog + place] = bounded(now.backlog * per_two_harvests)
    out[AT.last_sold + place] = bounded(now.cleared_tons * per_two_harvests)
    out[AT.one_seller + place] = bounded(2.0 * market.clearing_factor(curve, now.backlog + curve.t, floor) - 2.0)
    out[AT.two_sellers + place] = bounded(2.0 * market.clearing_factor(curve, now.backlog + 2 * curve.t, floor) - 2.0)


@rule
def describe_seat(game: Game, seat: int, out: Array) -> None:
    """Complete `out` (features,), which holds the month's description.

    Farms differ at random, and a mispredicted branch costs more than the arithmetic that it would skip. So what
    doesn't apply is multiplied by False, and written as a 0 in the first crop's place.
    """
    if game.ending == names.RUNNING:
        out[AT.slots_left] = (game.rules.action_slots - game.slot) / game.rules.action_slots
    neighbours = 0
    for other in range(game.players):
        farm = game.farms[other]
        is_neighbour = (other != seat) & (farm.standing == names.PLAYING)
        wait = min(max(game.crops[farm.crop].growth_months - farm.age, 0), 3)
        out[AT.growers + 4 * place_of(farm.crop) + wait] += 0.5 * (is_neighbour & (farm.crop != names.FALLOW))
        neighbours += is_neighbour
    out[AT.neighbours] = neighbours / 4
    describe_field(game, game.farms[seat], out)
    describe_holdings(game, game.farms[seat], out)


@rule
def place_of(crop: int) -> int:
    return max(crop - 1, 0)


@rule
def describe_field(game: Game, farm: Farm, out: Array) -> None:
    crop = game.crops[farm.crop]
    growth_months = max(crop.growth_months, 1)
    out[AT.crop + place_of(farm.crop)] = farm.crop != names.FALLOW
    out[AT.age] = bounded(farm.age / growth_months)
    out[AT.ripe] = farm.age >= growth_months
    out[AT.health] = farm.health / growth_months
    out[AT.yield_potential] = field.yield_potential(game, farm)
    out[AT.water] = bounded(farm.water / crop.optimal_water_level)
    out[AT.nitrogen] = 2.0 * farm.nitrogen - 1.0


@rule
def describe_holdings(game: Game, farm: Farm, out: Array) -> None:
    stored = place_of(farm.stored_crop)
    out[AT.stored + stored] = bounded(farm.stored_tons / game.curves[stored + 1].t)
    out[AT.stored_age] = farm.stored_age / (game.rules.max_storage_age + 1)
    for crop in range(1, names.CROP_ROWS):
        out[AT.queued + crop - 1] = bounded(farm.queued[crop] / game.curves[crop].t)
    out[AT.cash] = farm.cash / (abs(farm.cash) + 10000)
    out[AT.debt] = bounded(farm.debt * 0.0001)
    out[AT.offered_rate] = bounded(5 * money.interest_rate(game, farm))
    out[AT.loan_rate] = bounded(5 * farm.loan_rate)
    out[AT.overdrawn] = farm.months_overdrawn
    out[AT.posts] = farm.posts / names.POSTS_PER_MONTH
