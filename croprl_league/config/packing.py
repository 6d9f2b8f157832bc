"""Lays a resolved configuration out as the simulator's record."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from croprl_league.errors import InputError
from croprl_league.sim.names import CROP_NAMES, FALLOW, MAX_FARMS, SEASON_NAMES, SHAPE_NAMES
from croprl_league.sim.state import CROP, CURVE, GAME, RULES, Array


def unopened_game(configuration: Mapping[str, Any], players: int) -> Array:
    """A batch of one game, with its rules and tables set and all else zero."""
    if not 1 <= players <= MAX_FARMS:
        raise InputError(f"CropRL seats 1 to {MAX_FARMS} farmers, not {players}.")
    games = np.zeros(1, GAME)
    game = games[0]
    game["players"] = players
    baselines = [configuration["weatherSeasonalBaselines"][season] for season in SEASON_NAMES]
    games["rules"][0] = _row(RULES, {**configuration, "weatherSeasonalBaselines": baselines})
    crops, curves = game["crops"], game["curves"]
    crops["optimal_water_level"][FALLOW], crops["water_utilised"][FALLOW] = 0.5, 0.2
    for index, name in enumerate(CROP_NAMES[1:], start=1):
        crop, curve = configuration["cropParams"][name], configuration["marketParams"][name]
        seasons = sum(1 << SEASON_NAMES.index(season) for season in crop["optimalSeasons"])
        crops[index] = _row(CROP, {**crop, "optimalSeasons": seasons})
        curves[index] = _row(CURVE, {**curve, **{k: SHAPE_NAMES.index(curve[k]) for k in ("below_func", "above_func")}})
    return games


def _row(layout: np.dtype[Any], values: Mapping[str, Any]) -> tuple[Any, ...]:
    by_field = {_snake_case(key): value for key, value in values.items()}
    return tuple(by_field[name] for name in layout.names or ())


@cache
def _snake_case(key: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", key).lower()
