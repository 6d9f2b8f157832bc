"""Loans, bills, bankruptcy and what a farm is worth."""

from croprl_league.sim import events, ledger
from croprl_league.sim.compiling import rule
from croprl_league.sim.events import Journal
from croprl_league.sim.field import yield_potential
from croprl_league.sim.names import BANKRUPT, CROP_ROWS, FALLOW
from croprl_league.sim.state import Farm, Game


@rule
def interest_rate(game: Game, farm: Farm) -> float:
    """The yearly rate on offer."""
    rate = game.rules.base_interest_rate
    if rate == 0:
        return 0.0
    month = game.month % 12 + 1
    if 6 <= month <= 7:
        rate += 0.03
    elif 10 <= month <= 11:
        rate -= 0.02
    if farm.crop != FALLOW and game.crops[farm.crop].optimal_water_level - game.forecast > 0.3:
        rate += 0.05
    return max(0.0, rate)


@rule
def take_loan(game: Game, farm: Farm, journal: Journal = None) -> None:
    farm.debt = game.rules.loan_chunk * game.inflation
    farm.loan_rate = interest_rate(game, farm)
    farm.cash += farm.debt
    ledger.add(journal, ledger.BORROWED, farm.debt)


@rule
def pay_bills(game: Game, farm: Farm, journal: Journal = None) -> None:
    interest = farm.debt * farm.loan_rate / 12
    fixed_cost = game.rules.monthly_fixed_cost * game.inflation
    farm.debt += interest
    farm.cash -= fixed_cost
    ledger.add(journal, ledger.INTEREST, interest)
    ledger.add(journal, ledger.FIXED_COSTS, fixed_cost)
    farm.months_overdrawn = farm.months_overdrawn + 1 if farm.cash < 0 else 0
    if farm.months_overdrawn >= 2:
        penalise(farm, game.rules.bankruptcy_penalty)
        revalue(game, farm)
        farm.standing = BANKRUPT
        events.note(journal, events.BANKRUPT, FALLOW, farm.cash)


@rule
def penalise(farm: Farm, penalty: float) -> None:
    farm.penalties += penalty
    farm.reward += penalty


@rule
def has_queue(farm: Farm) -> bool:
    """Most farms have none at most steps, and asking costs less than valuing one."""
    tons = farm.queued
    return bool((tons[1] + tons[2]) + (tons[3] + tons[4]) + (tons[5] + tons[6]) > 0)


@rule
def revalue(game: Game, farm: Farm) -> None:
    """Bring net worth up to date, and add its change to the step's reward."""
    standing_tons = yield_potential(game, farm) * game.crops[farm.crop].base_yield_tons
    goods = standing_tons * game.markets[farm.crop].spot + farm.stored_tons * game.markets[farm.stored_crop].spot
    if has_queue(farm):
        for crop in range(1, CROP_ROWS):
            goods += farm.queued[crop] * game.markets[crop].spot
    farm.land_value = game.rules.base_land_price * game.inflation * farm.nitrogen
    net_worth = farm.cash + farm.land_value + goods - farm.debt
    farm.reward += net_worth - farm.net_worth
    farm.net_worth = net_worth


@rule
def score(game: Game, farm: Farm) -> float:
    """Profit so far plus penalties: the sum of the step rewards."""
    opening_worth = game.rules.initial_cash + game.rules.base_land_price * game.rules.initial_soil_nitrogen
    return farm.net_worth - opening_worth + farm.penalties
