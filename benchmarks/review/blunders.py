"""Kinds of bad move, and how one is planted in a game. Nothing here knows what the review will say."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.review.table import Change, Table
from croprl_league.sim import names

HARVESTS, PLANTINGS = (names.HARVEST_SELL, names.HARVEST_STORE), names.PLANT_ACTIONS[1:]
Kind = Callable[[Any, Any, int], Change | bool]  # from the observation, configuration and the bot's own action


def months_to_grow(obs: Any, config: Any) -> int:
    return config.cropParams[names.CROP_NAMES[obs.active_crop_type]].growthMonths if obs.active_crop_type else -9


def worst_seed(obs: Any, config: Any) -> int:
    """The crop that is most out of season for its price."""

    def worth(crop: int) -> float:
        plant = config.cropParams[names.CROP_NAMES[crop]]
        seasons = [names.SEASON_OF_MONTH[(obs.months_elapsed + at) % 12] for at in range(plant.growthMonths)]
        strength = np.mean([1 if names.SEASON_NAMES[one] in plant.optimalSeasons else 0.4 for one in seasons])
        revenue = strength * plant.baseYieldTons * obs[f"market_price_crop_{crop}"]
        return (revenue - plant.seedCost) / plant.growthMonths

    return names.PLANT_ACTIONS[min(range(1, names.CROP_ROWS), key=worth)]


def any_other_seed(obs: Any, action: int) -> int:
    return random.Random(obs.market_price_crop_1).choice([one for one in PLANTINGS if one != action])


# Each gives False where it has no chance.
TUNED_ON: dict[str, Kind] = {
    "harvests half-grown": lambda o, c, a: (
        o.crop_age_months == months_to_grow(o, c) // 2 and Change(names.HARVEST_SELL)
    ),
    "stores it a month early": lambda o, c, a: (
        o.crop_age_months == months_to_grow(o, c) - 1 and Change(names.HARVEST_STORE)
    ),
    "waits beside a ripe crop": lambda o, c, a: a in HARVESTS and Change(names.WAIT, all_month=True),
    "fertilizes beside a ripe crop": lambda o, c, a: a in HARVESTS and Change(names.FERTILIZE, all_month=True),
    "plants the worst crop": lambda o, c, a: a in PLANTINGS and Change(worst_seed(o, c)),
    "plants matcha in winter": lambda o, c, a: (
        a in PLANTINGS and o.current_month >= 10 and Change(names.PLANT_ACTIONS[names.MATCHA])
    ),
}
HELD_OUT: dict[str, Kind] = {
    "plants any other crop": lambda o, c, a: a in PLANTINGS and Change(any_other_seed(o, a)),
    "leaves the field empty": lambda o, c, a: a in PLANTINGS and Change(names.WAIT, all_month=True),
    "ploughs in a month-old crop": lambda o, c, a: o.crop_age_months == 1 and Change(names.HARVEST_SELL),
    "waters a ripe crop": lambda o, c, a: a in HARVESTS and Change(names.IRRIGATE, all_month=True),
    "fertilizes instead of watering": lambda o, c, a: a == names.IRRIGATE and Change(names.FERTILIZE, all_month=True),
}
KINDS = TUNED_ON | HELD_OUT


def first_chance(table: Table, kind: str, seed: int) -> Change | None:
    """Play up to the first chance for this kind after a month drawn by the seed. None if the game ends first."""
    start = random.Random(f"{kind} {seed}").randrange(3, 45)

    def chance() -> Change | None:
        change = table.seen.months_elapsed >= start and KINDS[kind](table.seen, table.config, table.intended)
        usable = isinstance(change, Change) and change.action in set(table.seen.legal_actions) - {table.intended}
        return change if usable and isinstance(change, Change) else None

    table.play_until(lambda: chance() is not None)
    return chance()
