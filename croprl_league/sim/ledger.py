"""Attributes a harvest's shortfall to its causes, valued at the spot price. Nothing here affects the game."""

from croprl_league.sim.compiling import rule
from croprl_league.sim.state import Farm, Game


@rule
def note_growth(farm: Farm, soil: float, water: float, timing: float) -> None:
    """Split a month's lost health among its three factors, in proportion to how far each fell short of 1."""
    shortfall = 3.0 - soil - water - timing
    if shortfall > 1e-12:
        share = (1.0 - soil * water * timing) / shortfall
        farm.ledger.health_lost_to_soil += share * (1.0 - soil)
        farm.ledger.health_lost_to_drought += share * (1.0 - water)
        farm.ledger.health_lost_to_season += share * (1.0 - timing)


@rule
def note_harvest(game: Game, farm: Farm, full_tons: float, maturity: float) -> None:
    """The lines noted here and the harvest itself add up to the value of a perfect crop."""
    ledger, growth_months = farm.ledger, game.crops[farm.crop].growth_months
    value_per_health = full_tons * game.markets[farm.crop].spot / min(farm.age, growth_months)
    ledger.thin_soil += value_per_health * ledger.health_lost_to_soil
    ledger.drought += value_per_health * ledger.health_lost_to_drought
    ledger.wrong_season += value_per_health * ledger.health_lost_to_season
    mistimed = value_per_health * farm.health * (1.0 - maturity)
    if farm.age > growth_months:
        ledger.rot += mistimed
    else:
        ledger.unripe += mistimed
    ledger.health_lost_to_soil = ledger.health_lost_to_drought = ledger.health_lost_to_season = 0.0
