"""Takes each seat's view from a game's record, and turns observations back into a record."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from croprl_league.games.croprl.views import FARM_KEYS, PRICE_KEYS
from croprl_league.games.interface import Json
from croprl_league.sim import names
from croprl_league.sim.engine import OUTLOOK
from croprl_league.sim.state import GAME, Array

CROPS = tuple(enumerate(names.CROP_NAMES))[1:]

_GAME_WORDS, _OUTLOOK_WORDS = GAME.itemsize // 8, OUTLOOK.itemsize // 8


class Observer:
    """Holds a batch of one game and its outlooks in one array of 8-byte words, so that one call takes every view."""

    def __init__(self, players: int) -> None:
        words = np.zeros(_GAME_WORDS + players * _OUTLOOK_WORDS, np.int64)
        self.games, self.outlooks = _as_records(words)
        self._words, self._shown = words, _shown_words(players)
        self.view_bytes = self._shown[0].nbytes
        self._markets = self.games["markets"][0, 1:]

    def views(self) -> bytes:
        """Each seat's in turn: see views.py."""
        return self._words.take(self._shown).tobytes()

    def secrets(self) -> Json:
        """What the game needs and no observation shows, and the month's demand shock, for replay viewers."""
        shocks = self._markets["shock"].tolist()
        return {
            "months_at_peak": self._markets["months_at_peak"].tolist(),
            "shocks": {name: shocks[crop - 1] for crop, name in CROPS if shocks[crop - 1]},
        }


def _as_records(words: Array) -> tuple[Array, Array]:
    return words[:_GAME_WORDS].view(GAME), words[_GAME_WORDS:].view(OUTLOOK)[None]


@cache
def _shown_words(players: int) -> Array:
    """Where each word of each seat's view comes from. It is read from a game whose every word holds its own place."""
    (game,), (outlooks,) = _as_records(np.arange(_GAME_WORDS + players * _OUTLOOK_WORDS, dtype=np.int64))
    markets, farms = game["markets"], game["farms"][:players]
    month = _words(markets[1:], "spot") + _words(markets[1:], "backlog")
    month += _words([game], "month", "forecast", "inflation") + _words(markets[1:], "cleared_price", "cleared_tons")
    month += _words(markets[names.FIRST_HYPE_CROP :], "hype_phase", "hype_level")
    clock, fields = _words([game], "step", "step", "slot", "ending"), _words(farms, "crop", "age", "standing")
    return np.array(
        [
            _words([farm], *(field for field, _ in FARM_KEYS.values()))
            + _words([outlook], "yield_potential", "interest_rate")
            + clock
            + _words([outlook], "legal_actions")
            + _words([farm], "queued")[1:]
            + month
            + fields
            for farm, outlook in zip(farms, outlooks, strict=True)
        ]
    )


def _words(records: Any, *fields: str) -> list[int]:
    return [word for record in records for field in fields for word in np.ravel(record[field]).view(np.int64).tolist()]


def restore_world(games: Array, seen: Mapping[str, Any]) -> None:
    """Set all that is public in a batch of one game, from any seat's observation."""
    game, market = games[0], seen["market"]
    game.step, game.month = seen["current_step"], seen["months_elapsed"]
    game.slot = game.rules.action_slots - seen["slots_left"]
    game.forecast, game.inflation = seen["expected_rainfall"], seen["inflation_factor"]
    for crop, name in CROPS:
        row, clearing = game.markets[crop], market["last_clearing"][name]
        row.spot, row.backlog = seen[PRICE_KEYS[crop - 1]], market["backlog"][name]
        row.cleared_price, row.cleared_tons = clearing["price"], clearing["tons"]
        if hype := market["hype"].get(name):
            row.hype_phase, row.hype_level = names.HYPE_PHASE_NAMES.index(hype["phase"]), hype["level"]
    for farm, public in zip(game.farms, seen["farms"], strict=False):
        farm.crop, farm.age = public["active_crop_type"], public["crop_age_months"]
        farm.standing = names.PLAYING if public["active"] else names.FORFEITED


def restore_farm(games: Array, own: Mapping[str, Any]) -> None:
    """Set one farm exactly, from its own observation."""
    farm = games[0].farms[own["player"]]
    for key, (field, _) in FARM_KEYS.items():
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
