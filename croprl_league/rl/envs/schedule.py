"""Which seed and climate each place in a batch plays next."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from croprl_league.config.climates import chosen_climate, sample_markets
from croprl_league.config.market import CROPRL_PRICES
from croprl_league.config.packing import unopened_game
from croprl_league.config.resolve import Settings, resolve
from croprl_league.errors import InputError, whole_number
from croprl_league.seeds import MAX_SEED, derive_seed, draw_seed
from croprl_league.sim.state import Array

Seed = int | Sequence[int | None] | Array | None

_NONE = -1


class Schedule:
    """Each place plays a chain of seeds that depends on its first alone, whatever the batch's size or timing.

    One seed for the whole batch is the first place's. The others get hashes of it, or, if `consecutive`, the numbers
    after it, as Gymnasium has it.
    """

    def __init__(self, count: int, players: int, settings: Settings, consecutive: bool) -> None:
        self.template = unopened_game(resolve(settings, 0), players)
        self.seeds = np.full(count, _NONE, np.int64)  # drawn only when needed, so that a fork draws its own
        self.curves = np.repeat(self.template["curves"], count, axis=0)
        self._settings, self._climate, self._consecutive = settings, chosen_climate(settings), consecutive
        self._spent, self._given = np.ones(count, bool), np.zeros(count, bool)
        self.restart(np.arange(count), settings.get("seed"))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Libraries copy one environment to make many, which must differ unless they were given a seed."""
        vars(self).update(state)
        self.seeds, self._spent = np.where(self._given, self.seeds, _NONE), self._spent | ~self._given

    def restart(self, which: Array, seed: Seed) -> None:
        """A place whose seed is None goes on with its chain."""
        if seed is not None:
            seeds = np.array(self._one_each(seed), np.int64)
            which = which[seeds[which] != _NONE]
            self.seeds[which], self._spent[which], self._given[which] = seeds[which], False, True
            self._sample_climates(which)

    def take(self, which: Array) -> None:
        """Make `seeds` and `curves` hold the next games of these places, until the next call."""
        if self._spent[which].any():  # renew all at once: sampling a climate for many costs little more than for one
            spent = np.flatnonzero(self._spent)
            lasts = self.seeds[spent].tolist()
            self.seeds[spent] = [draw_seed() if last == _NONE else derive_seed(last, "next episode") for last in lasts]
            self._spent[spent] = False
            self._sample_climates(spent)
        self._spent[which] = True

    def _one_each(self, seed: Seed) -> list[int]:
        count = len(self.seeds)
        seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
        if not isinstance(seed, list | tuple | range):
            first = whole_number("seed", seed, 0, MAX_SEED)
            if self._consecutive:
                return [(first + place) & MAX_SEED for place in range(count)]
            return [first, *(derive_seed(first, f"place {place}") for place in range(1, count))]
        if len(seed) != count:
            raise InputError(f"There are {len(seed)} seeds for {count} games. Give one, or one for each game.")
        return [_NONE if each is None else whole_number("A seed", each, 0, MAX_SEED) for each in seed]

    def _sample_climates(self, which: Array) -> None:
        if "sample" not in self._climate or not len(which):
            return
        explicit = self._settings.get("marketParams", {})
        for key, column in sample_markets(self._climate, CROPRL_PRICES, self.seeds[which].tolist()).items():
            for row, name in enumerate(CROPRL_PRICES.defaults):
                if key in explicit.get(name, {}):
                    column[:, row] = self.template["curves"][key][0, 1 + row]
            self.curves[key][which, 1:] = column
