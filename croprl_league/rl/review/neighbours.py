"""What one seat has learnt of its neighbours so far, from their fields and the market's clearings."""

from typing import Any, NamedTuple

import numpy as np

from croprl_league.rl.review.compiled.farmer import HABITS
from croprl_league.rl.review.compiled.forecasts import NEIGHBOURS_HARVEST
from croprl_league.sim import field, names
from croprl_league.sim.state import Array

_TASTE_SPREAD = 0.15  # neighbours don't all think as the farmer does
_UNSEEN = 0.5  # added to each count of what a neighbour was seen to do
_SOLD_FROM = 0.4  # of a lot's likely tons: a clearing with that many unexplained had the lot in it


class Lot(NamedTuple):
    """A harvest that has not shown up in a clearing yet."""

    seat: int
    crop: int
    tons: float
    month: int


class Neighbours(NamedTuple):
    plantings: Array  # (players, crops)
    harvests: Array  # (players, 2): how many were sold at once, and how many stored
    lots: tuple[Lot, ...] = ()

    @classmethod
    def unknown(cls, seats: int) -> "Neighbours":
        return cls(np.full((seats, names.CROP_ROWS), _UNSEEN), np.full((seats, 2), _UNSEEN))

    def after(self, seen: Any, then: Any, own_sales: dict[str, float], configuration: Any) -> "Neighbours":
        """With what the next observation, `then`, shows. `own_sales` are tons by crop name."""
        plantings, harvests, lots = self.plantings.copy(), self.harvests.copy(), list(self.lots)
        for seat, (was, now) in enumerate(zip(seen.farms, then.farms, strict=True)):
            if seat != seen.player and (crop := was.active_crop_type) != now.active_crop_type:
                plantings[seat, now.active_crop_type] += 1
                if plant := configuration.cropParams.get(names.CROP_NAMES[crop]):
                    share = NEIGHBOURS_HARVEST * field.maturity(was.crop_age_months, plant.growthMonths)
                    lots.append(Lot(seat, crop, share * plant.baseYieldTons, seen.months_elapsed))
        if then.months_elapsed == seen.months_elapsed:
            return Neighbours(plantings, harvests, tuple(lots))
        unexplained = {name: sale.tons - own_sales.get(name, 0) for name, sale in then.market.last_clearing.items()}
        held: dict[int, Lot] = {}
        for lot in reversed(lots):  # fresh ones first, and a store holds only the last
            sold = unexplained[names.CROP_NAMES[lot.crop]] >= _SOLD_FROM * lot.tons
            unexplained[names.CROP_NAMES[lot.crop]] -= sold * lot.tons
            harvests[lot.seat, int(not sold)] += lot.month == seen.months_elapsed
            if not sold and then.months_elapsed - lot.month <= configuration.maxStorageAge:
                held.setdefault(lot.seat, lot)
        return Neighbours(plantings, harvests, tuple(reversed(held.values())))

    def habits(self, samples: int, rng: np.random.Generator) -> Array:
        """(samples, players) of HABITS. Each leans to the crops that it has grown, and stores as often as it has."""
        counts, habits = self.plantings[:, 1:], np.zeros((samples, len(self.plantings)), HABITS)
        leaning = 0.8 + counts / counts.sum(axis=1, keepdims=True)
        habits["taste"][..., 1:] = leaning * rng.lognormal(0, _TASTE_SPREAD, (samples, *counts.shape))
        habits["stores"] = rng.random(habits.shape) < self.harvests[:, 1] / self.harvests.sum(axis=1)
        return habits

    def stock(self, games: Array, seat: int, habits: Array) -> None:
        """Put the lots in the neighbours' stores and queues, in place of `Futures`' blind guesses."""
        farms, month = games["farms"], games["month"][0]
        for key in "queued", "stored_crop", "stored_tons", "stored_age":
            farms[key][:, np.arange(names.MAX_FARMS) != seat] = 0
        for lot in self.lots:
            farm, kept = farms[:, lot.seat], (habits["stores"][:, lot.seat] == 1) | (lot.month < month)
            farm["queued"][~kept, lot.crop] += lot.tons
            for key, value in ("stored_crop", lot.crop), ("stored_tons", lot.tons), ("stored_age", month - lot.month):
                farm[key][kept] = value
