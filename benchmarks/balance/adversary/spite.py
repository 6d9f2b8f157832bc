"""Spite for the champion of release 0.1.0, which plays only for its own score. It goes after that one's source."""

from typing import Any

from bots import champion

SPITE = 1.0  # what it is worth to take a rupee from every rival


class Market(champion.Market):
    def __init__(self, name: str, months: int, neighbours: Any) -> None:
        super().__init__(name, months, neighbours)
        market: Any = self
        sales, full = neighbours.sales(name, len(self.spot)), self.config.cropParams[name].baseYieldTons + 1e-9
        share, harm = SPITE / max(1, len(neighbours.obs.farms) - 1), 0.0
        self.harms = {}  # by month: of one more ton, then and later
        for month in reversed(range(self.now, self.now + len(self.spot))):
            dent = (market.price(month, 0) - market.price(month, full)) / full
            self.harms[month] = harm = harm * self.config.supplyCarryOver + share * sales[month - self.now] * dent

    def takings(self, lot: champion.Lot) -> list[float]:
        months = zip(self.window(lot), super().takings(lot), strict=True)
        return [taken + lot.tons * self.harms[month] for month, taken in months]
