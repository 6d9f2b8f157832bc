"""A farm's field and store: planting, water, growth, harvest and storage."""

import math

from croprl_league.sim import events, ledger
from croprl_league.sim.compiling import rule
from croprl_league.sim.events import Journal
from croprl_league.sim.luck import clip, harvest_luck
from croprl_league.sim.names import FALLOW, SEASON_OF_MONTH
from croprl_league.sim.state import Crop, Farm, Game


@rule
def season(game: Game) -> int:
    return SEASON_OF_MONTH[game.month % 12]


@rule
def nitrogen_factor(nitrogen: float, minimum: float) -> float:
    if nitrogen < minimum:
        return 0.3 * nitrogen / minimum
    lack = 1.0 - (nitrogen - minimum) / (1.0 - minimum)
    return 0.3 + 0.7 * (1.0 - lack * lack)


@rule
def water_factor(water: float, optimum: float) -> float:
    return max(0.1, math.sqrt(water / optimum))


@rule
def season_factor(game: Game, crop: Crop) -> float:
    return 1.0 if (crop.optimal_seasons >> season(game)) & 1 else game.rules.off_season_multiplier


@rule
def maturity(age: int, growth_months: int) -> float:
    grown = min(age, growth_months) / growth_months
    return grown * grown * max(0.0, 1.0 - 0.5 * max(age - growth_months, 0))


@rule
def yield_potential(game: Game, farm: Farm) -> float:
    if farm.age == 0 or farm.crop == FALLOW:
        return 0.0
    growth_months = game.crops[farm.crop].growth_months
    return maturity(farm.age, growth_months) * farm.health / min(farm.age, growth_months)


@rule
def plant(game: Game, farm: Farm, crop: int) -> None:
    farm.crop = crop
    farm.water = min(farm.water, game.crops[crop].optimal_water_level)


@rule
def irrigate(game: Game, farm: Farm) -> None:
    crop = game.crops[farm.crop]
    farm.water = min(farm.water + crop.irrigate_amount, crop.optimal_water_level)


@rule
def water_field(game: Game, farm: Farm, rain: float) -> None:
    crop = game.crops[farm.crop]
    farm.water = clip(farm.water + rain - crop.water_utilised, 0.0, crop.optimal_water_level)


@rule
def grow_crop(game: Game, farm: Farm, journal: Journal = None) -> None:
    crop = game.crops[farm.crop]
    if farm.crop == FALLOW:
        ledger.add(journal, ledger.IDLE_MONTHS, 1)
    else:
        if farm.age < crop.growth_months:
            soil = nitrogen_factor(farm.nitrogen, crop.minimum_nitrogen)
            water = water_factor(farm.water, crop.optimal_water_level)
            timing = season_factor(game, crop)
            farm.health += soil * water * timing
            farm.nitrogen += crop.nitrogen_impact
            ledger.note_growth(journal, soil, water, timing)
        farm.age += 1
        if farm.age == crop.growth_months + 1:
            events.note(journal, events.ROTTING, farm.crop)
    farm.nitrogen = clip(farm.nitrogen + game.rules.natural_nitrogen_recovery, 0.0, 1.0)


@rule
def harvest(game: Game, farm: Farm, journal: Journal = None) -> float:
    """Clear the field and return its tons."""
    crop = game.crops[farm.crop]
    full_tons = crop.base_yield_tons * harvest_luck(game, farm.crop)
    tons = yield_potential(game, farm) * full_tons
    ledger.note_harvest(journal, game, farm, full_tons, maturity(farm.age, crop.growth_months))
    events.note(journal, events.HARVESTED, farm.crop, tons)
    farm.crop, farm.age, farm.health = FALLOW, 0, 0.0
    return tons


@rule
def harvest_to_market(game: Game, farm: Farm, journal: Journal = None) -> None:
    crop = farm.crop
    queue(farm, crop, harvest(game, farm, journal), journal)


@rule
def harvest_to_store(game: Game, farm: Farm, journal: Journal = None) -> None:
    crop = farm.crop
    tons = harvest(game, farm, journal)
    if tons > 0:
        sell_store(farm, journal)
        farm.stored_crop, farm.stored_tons = crop, tons
        events.note(journal, events.STORED, crop, tons)


@rule
def queue(farm: Farm, crop: int, tons: float, journal: Journal) -> None:
    farm.queued[crop] += tons
    if tons > 0:
        events.note(journal, events.QUEUED, crop, tons)


@rule
def sell_store(farm: Farm, journal: Journal = None) -> None:
    queue(farm, farm.stored_crop, farm.stored_tons, journal)
    empty_store(farm)


@rule
def empty_store(farm: Farm) -> None:
    farm.stored_crop, farm.stored_tons, farm.stored_age = FALLOW, 0.0, 0


@rule
def age_store(game: Game, farm: Farm, journal: Journal = None) -> None:
    if farm.stored_crop == FALLOW:
        return
    farm.stored_age += 1
    kept = 0.0 if farm.stored_age > game.rules.max_storage_age else farm.stored_tons * (1.0 - game.rules.storage_loss)
    ledger.add(journal, ledger.SPOILAGE, (farm.stored_tons - kept) * game.markets[farm.stored_crop].spot)
    if kept == 0:
        events.note(journal, events.SPOILED, farm.stored_crop, farm.stored_tons, game.markets[farm.stored_crop].spot)
        empty_store(farm)
    farm.stored_tons = kept
