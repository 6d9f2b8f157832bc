"""Turns a game's record into observations, and observations back into a record."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from croprl_league.games.croprl.rows import picker, row_reader
from croprl_league.games.interface import Json
from croprl_league.sim import names
from croprl_league.sim.state import FARM, GAME, Array

CROPS = tuple(enumerate(names.CROP_NAMES))[1:]

# Observation keys that are a farm's fields just as they are.
FARM_KEYS = {
    "current_water_level": "water",
    "soil_nitrogen": "nitrogen",
    "active_crop_type": "crop",
    "crop_age_months": "age",
    "crop_health": "health",
    "stored_crop_type": "stored_crop",
    "stored_amount": "stored_tons",
    "stored_age_months": "stored_age",
    "cash_balance": "cash",
    "current_debt": "debt",
    "loan_interest_rate": "loan_rate",
    "current_land_price": "land_value",
    "net_worth": "net_worth",
    "months_overdrawn": "months_overdrawn",
    "posts_this_month": "posts",
    "total_penalties": "penalties",
    "reward": "reward",
}
_NAMES = names.CROP_NAMES[1:]
_COST_KEYS = [f"cost_seed_{crop}" for crop, _ in CROPS] + ["cost_irrigate", "cost_fertilize"]
_PRICE_KEYS = [f"market_price_crop_{crop}" for crop, _ in CROPS]

own_values, queue = picker(FARM, FARM_KEYS.values()), picker(FARM, ["queued"])
public_values, refusal = picker(FARM, ["crop", "age", "standing"]), picker(FARM, ["refusal"])
clock, _calendar = picker(GAME, ["step", "month", "slot", "ending"]), picker(GAME, ["month", "forecast", "inflation"])


class Observer:
    """Reads one game."""

    def __init__(self, games: Array, configuration: Json) -> None:
        self._params = configuration["marketParams"]
        self._costs = [configuration["cropParams"][name]["seedCost"] for name in _NAMES]
        self._costs += configuration["costIrrigate"], configuration["costFertilize"]
        self._markets = games["markets"][0, 1:]
        self.game, self._market_rows = row_reader(games), row_reader(self._markets)
        self.farms = row_reader(games["farms"][0, : games["players"][0]])

    def month(self) -> Json:
        """The shared keys that change only at a month end."""
        month, forecast, inflation = _calendar(*self.game())
        spots, backlogs, prices, tons, levels, _, phases, _ = zip(*self._market_rows())
        seen = {
            "months_elapsed": month,
            "current_month": month % 12 + 1,
            "current_season": names.SEASON_NAMES[names.SEASON_OF_MONTH[month % 12]],
            "expected_rainfall": forecast,
            "inflation_factor": inflation,
        }
        seen.update(zip(_COST_KEYS, map(inflation.__rmul__, self._costs)))
        seen.update(zip(_PRICE_KEYS, spots))
        seen["market"] = {
            "params": self._params,
            "last_clearing": {name: {"price": price, "tons": sold} for name, price, sold in zip(_NAMES, prices, tons)},
            "backlog": dict(zip(_NAMES, backlogs)),
            "hype": {
                name: {"phase": names.HYPE_PHASE_NAMES[phases[crop - 1]], "level": levels[crop - 1]}
                for crop, name in CROPS[names.FIRST_HYPE_CROP - 1 :]
            },
        }
        return seen

    def secrets(self) -> Json:
        """What the game needs and no observation shows, and the month's demand shock, for replay viewers."""
        shocks = self._markets["shock"].tolist()
        return {
            "months_at_peak": self._markets["months_at_peak"].tolist(),
            "shocks": {name: shocks[crop - 1] for crop, name in CROPS if shocks[crop - 1]},
        }


def by_crop(tons: Sequence[float]) -> dict[str, float]:
    return {name: tons[crop] for crop, name in CROPS if tons[crop]}


@cache
def action_ids(bits: int) -> tuple[int, ...]:
    return tuple(action for action in range(names.ACTION_COUNT) if bits >> action & 1)


def restore_world(games: Array, seen: Mapping[str, Any]) -> None:
    """Set all that is public in a batch of one game, from any seat's observation."""
    game, market = games[0], seen["market"]
    game.step, game.month = seen["current_step"], seen["months_elapsed"]
    game.slot = game.rules.action_slots - seen["slots_left"]
    game.forecast, game.inflation = seen["expected_rainfall"], seen["inflation_factor"]
    for crop, name in CROPS:
        row, clearing = game.markets[crop], market["last_clearing"][name]
        row.spot, row.backlog = seen[_PRICE_KEYS[crop - 1]], market["backlog"][name]
        row.cleared_price, row.cleared_tons = clearing["price"], clearing["tons"]
        if hype := market["hype"].get(name):
            row.hype_phase, row.hype_level = names.HYPE_PHASE_NAMES.index(hype["phase"]), hype["level"]
    for farm, public in zip(game.farms, seen["farms"], strict=False):
        farm.crop, farm.age = public["active_crop_type"], public["crop_age_months"]
        farm.standing = names.PLAYING if public["active"] else names.FORFEITED


def restore_farm(games: Array, own: Mapping[str, Any]) -> None:
    """Set one farm exactly, from its own observation."""
    farm = games[0].farms[own["player"]]
    for key, field in FARM_KEYS.items():
        farm[field] = own[key]
    farm.queued[1:] = [own["queued_tons"].get(name, 0.0) for _, name in CROPS]


def restore_view(games: Array, seen: Mapping[str, Any]) -> None:
    """Set all that one seat knows, from its observation."""
    restore_world(games, seen)
    restore_farm(games, seen)
    games[0].ending = names.RUNNING if seen["slots_left"] else names.TERMINATED


def restore_secrets(games: Array, secrets: Mapping[str, Any]) -> None:
    markets = games["markets"][0, 1:]
    markets["months_at_peak"] = secrets["months_at_peak"]
    markets["shock"] = [secrets["shocks"].get(name, 0.0) for _, name in CROPS]
