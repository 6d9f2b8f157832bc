"""What a seat could believe at one step, and futures that are drawn from that."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from croprl_league.rl.bookings import UNBOOKED
from croprl_league.rl.lookahead import Futures
from croprl_league.rl.review.compiled import planting
from croprl_league.rl.review.compiled.records import HABITS, REASONS, UNDECIDED
from croprl_league.rl.review.neighbours import Neighbours
from croprl_league.rl.review.styles import Style
from croprl_league.sim import names
from croprl_league.sim.state import Array


class Beliefs:
    def __init__(
        self,
        seen: Any,
        configuration: Any,
        table: Array,
        neighbours: Neighbours,
        styles: Sequence[Style],
        stores: bool,
    ) -> None:
        """It keeps copies of what `neighbours` and `styles` now say. `stores`: whether the seat can use its store."""
        self._seen, self._configuration, self.stores = seen, configuration, stores
        self.styles, self._lots, self._booked = tuple(styles), tuple(neighbours.lots), neighbours.booked.copy()
        self._storing, self._honesty, self._yield_share = neighbours.storing, neighbours.honesty, neighbours.yield_share
        self._unplanned = table.copy()
        self._longest_growth = max(crop.growthMonths for crop in configuration.cropParams.values())
        self._storing[seen.player], self._unplanned["crowd"] = stores, neighbours.crowd

    @property
    def may_plant(self) -> bool:
        """Near the end, fields are left empty for a reason that says nothing of a farm's style."""
        return bool(self._seen.months_elapsed + self._longest_growth < self._configuration.maxMonths)

    @property
    def short_of_cash(self) -> bool:
        """Of what the dearest crop, a few bags of fertilizer and half a year's bills would take."""
        costs = self._unplanned["costs"].max() + 6 * self._configuration.monthlyFixedCost
        return bool(self._seen.cash_balance < costs * self._seen.inflation_factor + 3 * self._seen.cost_fertilize)

    @cached_property
    def table(self) -> Array:
        """A batch of one table, with the plan from this month on."""
        tables = self._unplanned.copy()
        planting.plan_calendar(self._likeliest[0], tables, self.stores)
        return tables

    def reasons(self, seat: int) -> Array:
        """(crops, REASONS): what speaks for each crop, for that farm."""
        (games, habits), reasons = self._likeliest, np.empty((names.CROP_ROWS, REASONS))
        planting.list_reasons(games, seat, self.table, habits[0], reasons)
        return reasons

    def futures(self, samples: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Games (samples,), and the habits of their farms (samples, players)."""
        return self._futures(rng.random((2, samples, len(self.styles))), int(rng.integers(2**53)))

    @cached_property
    def _likeliest(self) -> tuple[Array, Array]:
        return self._futures(np.full((2, 1, len(self.styles)), 0.5), 0)

    def _futures(self, draws: Array, seed: int) -> tuple[Array, Array]:
        games = Futures.from_observation(self._seen, self._configuration, draws.shape[1], seed).games
        farms = np.zeros(len(self.styles), HABITS)
        farms["yield_share"], farms["chance"], farms["sows"] = self._yield_share, 1.0, UNDECIDED
        for key in "weights", "favourites", "calendar":
            farms[key] = [getattr(style, key) for style in self.styles]
        habits = np.tile(farms, (len(games), 1))
        habits["stores"] = draws[0] < self._storing
        # A booking that no crop and no store could last for is empty talk.
        possible = self._booked <= self._seen.months_elapsed + self._configuration.maxStorageAge + self._longest_growth
        habits["booked"] = np.where((draws[1] < self._honesty)[..., None] & possible, self._booked, UNBOOKED)
        self._stock(games, habits)
        return games, habits

    def _stock(self, games: Array, habits: Array) -> None:
        """Put what is known of the neighbours' stores and queues in place of `Futures`' blind guesses."""
        month, others = self._seen.months_elapsed, np.flatnonzero(np.arange(len(self.styles)) != self._seen.player)
        for key in "queued", "stored_crop", "stored_tons", "stored_age":
            games["farms"][key][:, others] = 0
        games["farms"]["nitrogen"][:, others] = 1.0
        for lot in self._lots:
            farm, due = games["farms"][:, lot.seat], habits["booked"][:, lot.seat, lot.crop]
            kept = np.where(due >= month, due > month, habits["stores"][:, lot.seat] == 1) | (lot.month < month)
            farm["queued"][~kept, lot.crop] += lot.tons
            farm["queued"][np.arange(len(farm)), farm["stored_crop"]] += kept * farm["stored_tons"]  # to make room
            for key, value in ("stored_crop", lot.crop), ("stored_tons", lot.tons), ("stored_age", month - lot.month):
                farm[key][kept] = value
