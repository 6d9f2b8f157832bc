"""Fills in what an observation hides, with guesses that fit what it shows."""

import numpy as np

from croprl_league.sim import names
from croprl_league.sim.state import Array

STORE_CHANCE = 0.15  # that a neighbour holds a harvest
MONTHS_AT_PEAK_ODDS = np.array([3, 3, 2, 1]) / 9  # how often a peak of 2, 3 or 4 months is 0, 1, 2 or 3 months old


def guess_hidden(games: Array, seat: int, rng: np.random.Generator) -> None:
    """`games` (n,) are copies of one game in which all that is public, and this seat's farm, are set."""
    markets = games["markets"]
    at_peak = markets["hype_phase"] == names.PEAK
    markets["months_at_peak"][at_peak] = rng.choice(4, at_peak.sum(), p=MONTHS_AT_PEAK_ODDS)
    farms = games["farms"]
    for other in range(games["players"][0]):
        if other == seat:
            continue
        if games["step"][0] == 0:  # all start alike
            farms[:, other] = farms[:, seat]
        else:
            _guess_farm(farms[:, other], games[0], games["farms"]["cash"][0, seat], rng)


def _guess_farm(farm: Array, game: np.record, own_cash: float, rng: np.random.Generator) -> None:
    def half_to_all() -> Array:
        return rng.uniform(0.5, 1.0, len(farm))

    crops, crop, age = game["crops"], farm["crop"][0], farm["age"][0]
    farm["cash"] = 1.5 * max(own_cash, game["rules"]["initial_cash"]) * half_to_all()
    farm["nitrogen"] = half_to_all()
    farm["water"] = crops["optimal_water_level"][crop] * half_to_all()
    farm["health"] = min(age, crops["growth_months"][crop]) * half_to_all()

    stored = rng.integers(1, names.CROP_ROWS, len(farm))
    tons = crops["base_yield_tons"][stored] * half_to_all()
    holds = (rng.random(len(farm)) < STORE_CHANCE) & (tons > 0) & (game["month"] > 0)
    farm["stored_crop"], farm["stored_tons"] = stored * holds, tons * holds
    farm["stored_age"] = rng.integers(0, min(game["month"], game["rules"]["max_storage_age"]) + 1, len(farm)) * holds

    if age == 0 and game["slot"] > 0 and game["month"] > 0:  # the field may have been harvested this very month
        sold = rng.integers(1, names.CROP_ROWS, len(farm))
        farm["queued"][np.arange(len(farm)), sold] = crops["base_yield_tons"][sold] * half_to_all()
