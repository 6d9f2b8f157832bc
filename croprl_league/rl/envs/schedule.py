"""Which seed and climate each place in a batch plays next."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from croprl_league.config.climates import chosen_climate, sample_markets
from croprl_league.config.market import CROPRL_PRICES
from croprl_league.config.packing import unopened_game
from croprl_league.config.resolve import Settings, resolve
from croprl_league.errors import InputError
from croprl_league.seeds import MAX_SEED, derive_seed, draw_seed
from croprl_league.sim.state import Array

Seed = int | Sequence[int] | Array | None


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} is {value!r:.80}, but must be a whole number from {low} to {high:,}.")
    return int(value)


def seed_after(seed: int) -> int:
    return derive_seed(seed, "next episode")


def first_seeds(seed: Seed, count: int) -> list[int]:
    """As in Gymnasium, one seed stands for itself and the numbers after it."""
    if not isinstance(seed, list | tuple | range | np.ndarray):
        start = draw_seed() if seed is None else whole_number("seed", seed, 0, MAX_SEED)
        return [(start + index) & MAX_SEED for index in range(count)]
    if len(seed) != count:
        raise InputError(f"There are {len(seed)} seeds for {count} games. Give one seed, or one for each game.")
    return [whole_number("A seed", each, 0, MAX_SEED) for each in seed]


class Schedule:
    """Each place plays a chain of seeds that depends on its first alone, whatever the batch's size or timing."""

    def __init__(self, count: int, players: int, settings: Settings) -> None:
        self.template = unopened_game(resolve(settings, 0), players)
        self._settings, self._climate = settings, chosen_climate(settings)
        self._seeds = np.array(first_seeds(settings.get("seed"), count), np.int64)
        self._curves = np.repeat(self.template["curves"], count, axis=0)
        self._spent = np.zeros(count, bool)
        self._sample_climates(np.arange(count))

    def restart(self, which: Array, seed: Seed) -> None:
        self._seeds[which], self._spent[which] = np.array(first_seeds(seed, len(self._seeds)))[which], False
        self._sample_climates(which)

    def take(self, which: Array) -> tuple[Array, Array]:
        """The next seeds (k,) and price curves (k, crops) of these places."""
        if self._spent[which].any():  # renew all at once: sampling a climate for many costs little more than for one
            spent = np.flatnonzero(self._spent)
            self._seeds[spent], self._spent[spent] = [seed_after(seed) for seed in self._seeds[spent].tolist()], False
            self._sample_climates(spent)
        self._spent[which] = True
        return self._seeds[which], self._curves[which]

    def _sample_climates(self, which: Array) -> None:
        if "sample" not in self._climate:
            return
        explicit = self._settings.get("marketParams", {})
        for key, column in sample_markets(self._climate, CROPRL_PRICES, self._seeds[which].tolist()).items():
            for row, name in enumerate(CROPRL_PRICES.defaults):
                if key in explicit.get(name, {}):
                    column[:, row] = self.template["curves"][key][0, 1 + row]
            self._curves[key][which, 1:] = column
