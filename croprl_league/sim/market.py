"""The one market: clearing, hype and the walk of spot prices."""

import math

from croprl_league.sim import events, ledger, luck
from croprl_league.sim.compiling import rule
from croprl_league.sim.events import Journal
from croprl_league.sim.names import BUILDING, COLLAPSING, CROP_ROWS, DORMANT, LINEAR, PEAK, ROOT, SQUARE
from croprl_league.sim.state import Curve, Game

HYPE_RISE, HYPE_FALL = 0.125, 0.25  # of its level, in a month


@rule
def shape(kind: int, tons: float) -> float:
    if kind == LINEAR:
        return tons
    if kind == SQUARE:
        return tons * tons
    if kind == ROOT:
        return math.sqrt(tons)
    return math.log1p(tons)


@rule
def clearing_factor(curve: Curve, supply: float, floor: float) -> float:
    """The clearing price as a multiple of spot."""
    if supply < curve.i0:
        return 1.0 + curve.below_target * shape(curve.below_func, curve.i0 - supply) / shape(curve.below_func, curve.t)
    glut = shape(curve.above_func, supply - curve.i0) / shape(curve.above_func, curve.t)
    return max(floor, 1.0 - curve.above_target * glut)


@rule
def queued_tons(game: Game, crop: int) -> float:
    """All farms' queues, added from the smallest up, so that not even rounding depends on who sits where."""
    total, added = 0.0, 0.0
    while True:
        smallest, copies = math.inf, 0
        for seat in range(game.players):
            tons = game.farms[seat].queued[crop]
            if added < tons < smallest:
                smallest, copies = tons, 1
            elif tons == smallest:
                copies += 1
        if copies == 0:
            return total
        total += smallest * copies
        added = smallest


@rule
def clear_market(game: Game, crop: int, journal: Journal = None) -> None:
    market = game.markets[crop]
    market.cleared_tons = queued_tons(game, crop)
    market.cleared_price = market.spot
    backlog = market.backlog
    supply = market.cleared_tons + backlog
    market.backlog = game.rules.supply_carry_over * supply
    if market.cleared_tons == 0:
        return
    market.cleared_price *= clearing_factor(game.curves[crop], supply, game.rules.clearing_floor)
    events.note(journal, events.CLEARED, crop, market.cleared_tons, market.cleared_price, market.spot, backlog)
    for seat in range(game.players):
        farm = game.farms[seat]
        payment = farm.queued[crop] * market.cleared_price
        farm.cash += payment
        if farm.queued[crop] > 0:
            events.turn_to(journal, seat)
            events.note(journal, events.SOLD, crop, farm.queued[crop], market.cleared_price)
            ledger.add(journal, ledger.SOLD + crop, payment)
            ledger.add(journal, ledger.SLIPPAGE, farm.queued[crop] * market.spot - payment)
        farm.queued[crop] = 0.0


@rule
def move_hype(game: Game, crop: int, journal: Journal = None) -> None:
    market = game.markets[crop]
    phase = market.hype_phase
    chance = luck.uniform(game, luck.HYPE_CHANCE + crop)
    if market.hype_phase == DORMANT:
        if chance < game.rules.hype_probability:
            market.hype_phase = BUILDING
    elif market.hype_phase == BUILDING:
        market.hype_level += HYPE_RISE
        if market.hype_level >= 1:
            market.hype_phase = PEAK
    elif market.hype_phase == PEAK:
        market.months_at_peak += 1
        # Ending with chance 1/3, 1/2 and 1 makes 2, 3 and 4 months equally likely, with no secret countdown.
        faded = market.months_at_peak >= 2 and chance * (5 - market.months_at_peak) < 1
        if faded or market.cleared_tons > game.curves[crop].i0:
            market.hype_phase, market.months_at_peak = COLLAPSING, 0
    else:
        market.hype_level -= HYPE_FALL
        if market.hype_level <= 0:
            market.hype_phase = DORMANT
    if market.hype_phase != phase:
        events.note(journal, events.HYPE, crop, market.hype_phase)


@rule
def base_price(game: Game, crop: int) -> float:
    return game.curves[crop]["base"] * game.inflation  # uncompiled, `.base` is numpy's own attribute


@rule
def target_price(game: Game, crop: int) -> float:
    hype = 1.0 + game.markets[crop].hype_level * (game.crops[crop].hype_premium - 1.0)
    return base_price(game, crop) * game.rules.market_seasonal_multipliers[game.month % 12] * hype


@rule
def set_spot(game: Game, crop: int, price: float) -> None:
    base = base_price(game, crop)
    game.markets[crop].spot = luck.clip(price, 0.5 * base, 2.5 * base)


@rule
def price_noise(game: Game, crop: int) -> float:
    return luck.noise(game, luck.PRICE_NOISE + crop, game.rules.market_price_sigma)


@rule
def demand_shock(game: Game, crop: int) -> float:
    """The fraction by which a shock moves this crop's price this month: mostly 0."""
    if luck.uniform(game, luck.SHOCK_CHANCE) >= game.rules.demand_shock_probability:
        return 0.0
    if crop != 1 + int(luck.uniform(game, luck.SHOCK_CROP) * (CROP_ROWS - 1)):
        return 0.0
    size = 0.6 * luck.uniform(game, luck.SHOCK_SIZE) - 0.3
    return size + math.copysign(0.3, size)


@rule
def move_spot(game: Game, crop: int, journal: Journal = None) -> None:
    market, target = game.markets[crop], target_price(game, crop)
    pull = game.rules.price_reversion_speed * (target - market.spot) / target
    market.shock = demand_shock(game, crop)
    if market.shock != 0:
        events.note(journal, events.SHOCK, crop, market.shock)
    set_spot(game, crop, market.spot * (1.0 + pull + price_noise(game, crop)) * (1.0 + market.shock))
