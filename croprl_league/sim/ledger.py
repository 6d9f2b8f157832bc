"""Where each farm's money went, kept in the journal. Nothing here affects the game."""

from croprl_league.sim import names
from croprl_league.sim.compiling import rule
from croprl_league.sim.events import Journal
from croprl_league.sim.state import Farm, Game

# Places in a ledger, as in names.LEDGER_LINES.
_place = names.LEDGER_LINES.index
SEEDS, IRRIGATION, FERTILIZER, FIXED_COSTS, REPAID = map(_place, names.OUTGOINGS)
SLIPPAGE, SPOILAGE, ROT, UNRIPE, DROUGHT, THIN_SOIL, WRONG_SEASON, INTEREST = map(_place, names.LOSSES)
HEALTH_LOST_TO_SOIL, HEALTH_LOST_TO_DROUGHT, HEALTH_LOST_TO_SEASON = map(_place, names.LOST_HEALTH)
BORROWED, IDLE_MONTHS = _place("borrowed"), _place("idle_months")
SOLD = _place(names.CROP_NAMES[0])  # + crop id
REFUSED = _place(names.REFUSAL_NAMES[0])  # + refusal


@rule
def add(journal: Journal, line: int, amount: float) -> None:
    """To the ledger of the farm that the rules are at."""
    if journal is not None:
        journal.ledgers[journal.seat, line] += amount


@rule
def note_growth(journal: Journal, soil: float, water: float, timing: float) -> None:
    """Split a month's lost health among its three factors, in proportion to how far each fell short of 1."""
    shortfall = 3.0 - soil - water - timing
    if shortfall > 1e-12:
        share = (1.0 - soil * water * timing) / shortfall
        add(journal, HEALTH_LOST_TO_SOIL, share * (1.0 - soil))
        add(journal, HEALTH_LOST_TO_DROUGHT, share * (1.0 - water))
        add(journal, HEALTH_LOST_TO_SEASON, share * (1.0 - timing))


@rule
def note_harvest(journal: Journal, game: Game, farm: Farm, full_tons: float, maturity: float) -> None:
    """Value a harvest's shortfall at spot. With the harvest itself, it adds up to the value of a perfect crop."""
    if journal is not None:
        lines, growth_months = journal.ledgers[journal.seat], game.crops[farm.crop].growth_months
        value_per_health = full_tons * game.markets[farm.crop].spot / min(farm.age, growth_months)
        lines[THIN_SOIL] += value_per_health * lines[HEALTH_LOST_TO_SOIL]
        lines[DROUGHT] += value_per_health * lines[HEALTH_LOST_TO_DROUGHT]
        lines[WRONG_SEASON] += value_per_health * lines[HEALTH_LOST_TO_SEASON]
        lines[ROT if farm.age > growth_months else UNRIPE] += value_per_health * farm.health * (1.0 - maturity)
        lines[HEALTH_LOST_TO_SOIL] = lines[HEALTH_LOST_TO_DROUGHT] = lines[HEALTH_LOST_TO_SEASON] = 0.0
