"""What one seat has learnt of its neighbours' sales so far, from their fields, the forum and the market's clearings."""

from collections.abc import Iterator
from itertools import compress, product
from typing import Any, NamedTuple

import numpy as np

from croprl_league.rl.bookings import UNBOOKED, note_bookings
from croprl_league.sim import field, names
from croprl_league.sim.state import Array

_UNSEEN = 0.5  # added to each count of what a neighbour was seen to do
_USUAL_CROWDING = 0.1  # harvests a month of each crop that a neighbour is taken to sell, until it shows otherwise
_SELLS_FROM_STORE = 0.4  # the chance in any one month
_USUAL_YIELD_SHARE = 0.9
_MOST_LOTS = 6  # of one crop, among which a clearing is shared out


class Lot(NamedTuple):
    """A harvest that has not shown up in a clearing yet."""

    seat: int
    crop: int
    tons: float
    month: int


class Neighbours:
    def __init__(self, configuration: Any, seats: int, usual_tons: Array) -> None:
        """`usual_tons` is by crop and the month of planting."""
        self._configuration, self._usual_tons = configuration, usual_tons
        self.lots: list[Lot] = []
        self.booked = np.full((seats, names.CROP_ROWS), UNBOOKED)
        self._stored = np.full((seats, 2), _UNSEEN)  # how many harvests each did not store, and did
        self._kept = np.full((seats, 2), _UNSEEN)  # how often each did not do as it had booked, and did
        self._yields = np.full((seats, 2), 2.0) * (_USUAL_YIELD_SHARE, 1)  # its harvests' shares summed, and counted
        carry = min(configuration.supplyCarryOver, 0.8)
        self._supply, self._years = np.zeros(names.CROP_ROWS), np.ones(12)
        self._crowds = (
            usual_tons.mean(axis=1, keepdims=True).repeat(12, 1) * _USUAL_CROWDING * (seats - 1) / (1 - carry)
        )

    @property
    def storing(self) -> Array:
        """(players,): the chance that each uses its store."""
        return self._stored[:, 1] / self._stored.sum(axis=1)

    @property
    def honesty(self) -> Array:
        return self._kept[:, 1] / self._kept.sum(axis=1)

    @property
    def yield_share(self) -> Array:
        """Each one's harvests, as a share of the usual tons."""
        return self._yields[:, 0] / self._yields[:, 1]

    @property
    def crowd(self) -> Array:
        """(crops, 12): the mean supply that they have made in each month of the year."""
        return self._crowds / self._years

    def watch(self, seen: Any, then: Any, own_sales: dict[str, float]) -> None:
        """Learn from the step between two observations. `own_sales` are tons by crop name."""
        self.lots += self._harvests(seen, then)
        month = seen.months_elapsed
        for post in then.forum:
            if post.player != seen.player and post.months_elapsed == month:
                note_bookings(self.booked[post.player], post.text)
        if then.months_elapsed > month:
            self._supply *= self._configuration.supplyCarryOver
            for name, clearing in then.market.last_clearing.items():
                crop, tons = names.CROP_NAMES.index(name), max(0.0, clearing.tons - own_sales.get(name, 0))
                self._supply[crop] += tons
                self._settle(crop, tons, month)
            self._crowds[:, month % 12] += self._supply
            self._years[month % 12] += 1
            fresh = [lot for lot in self.lots if then.months_elapsed - lot.month <= self._configuration.maxStorageAge]
            self.lots = list({lot.seat: lot for lot in fresh}.values())  # a store holds only the last

    def _harvests(self, seen: Any, then: Any) -> Iterator[Lot]:
        for seat, (was, now) in enumerate(zip(seen.farms, then.farms, strict=True)):
            crop, age = was.active_crop_type, was.crop_age_months
            if seat != seen.player and crop and not now.active_crop_type:
                maturity = field.maturity(age, self._configuration.cropParams[names.CROP_NAMES[crop]].growthMonths)
                tons = self.yield_share[seat] * maturity * self._usual_tons[crop, (seen.months_elapsed - age) % 12]
                yield Lot(seat, crop, tons, seen.months_elapsed)

    def _settle(self, crop: int, tons: float, month: int) -> None:
        """Find the likeliest sellers of a month's tons."""
        lots = [lot for lot in self.lots if lot.crop == crop][-_MOST_LOTS:]
        chances = np.array([self._chance_of_sale(lot, month) for lot in lots])

        def likelihood(sold: tuple[bool, ...]) -> float:
            expected = sum(lot.tons for lot in compress(lots, sold))
            spread = 0.2 * expected + 0.1 * tons + 1e-6
            return float(
                np.log(np.where(sold, chances, 1 - chances)).sum()
                - np.log(spread)
                - ((tons - expected) / spread) ** 2 / 2
            )

        sales = max(product((False, True), repeat=len(lots)), key=likelihood)
        surprise = min(1.5, tons / (sum(lot.tons for lot in compress(lots, sales)) + 1e-9))
        for lot, sold in zip(lots, sales, strict=True):
            due = self.booked[lot.seat, crop]
            self._stored[lot.seat, int(not sold)] += lot.month == month
            self._kept[lot.seat, int(sold == (due == month))] += due >= month
            if sold:
                self._yields[lot.seat] += surprise * self.yield_share[lot.seat], 1
                self.lots.remove(lot)

    def _chance_of_sale(self, lot: Lot, month: int) -> float:
        unbooked = 1 - self.storing[lot.seat] if lot.month == month else _SELLS_FROM_STORE
        due, trust = self.booked[lot.seat, lot.crop], self.honesty[lot.seat]
        return float(trust * (due == month) + (1 - trust) * unbooked if due >= month else unbooked)
