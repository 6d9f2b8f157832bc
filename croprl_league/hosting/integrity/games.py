"""A season's games as arrays, for the tests in `collusion`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from croprl_league.stats import glicko, placings
from croprl_league.stats.placings import Floats, Ints

_SALES = "sold_"  # how a game's accounts begin the name of a line of cash that a product brought in


class Seat(NamedTuple):
    bot: int
    score: float | None
    cash: Mapping[str, float]  # that section of its accounts, if the game keeps one


@dataclass(frozen=True)
class Games:
    ids: Ints  # of the bots, which are known below by their index here
    bot: Ints  # [game, seat]
    score: Floats  # [game, seat]
    mix: Floats  # [game, seat, product]: the share of the seat's sales

    @classmethod
    def of(cls, tables: Iterable[list[Seat]]) -> Self:
        """At least one table, and all of one size."""
        rows = list(tables)
        seats, shape = [seat for table in rows for seat in table], (len(rows), len(rows[0]))
        products = sorted({line for seat in seats for line in seat.cash if line.startswith(_SALES)})
        sales = np.array([[seat.cash.get(line, 0.0) for line in products] for seat in seats])
        mix = sales / np.maximum(sales.sum(axis=1, keepdims=True), 1)
        ids, bot = np.unique([seat.bot for seat in seats], return_inverse=True)
        score = placings.comparable(seat.score for seat in seats)
        return cls(ids, bot.reshape(shape), score.reshape(shape), mix.reshape(*shape, len(products)))

    def without(self, bot: int) -> Self:
        keep = (self.bot != bot).all(axis=1)
        return type(self)(self.ids, self.bot[keep], self.score[keep], self.mix[keep])

    def points(self) -> Floats:
        """[game, a, b]: what seat a took from seat b, with 1/2 from itself."""
        return placings.points(self.score[:, :, None], self.score[:, None, :])

    def ratings(self) -> Floats:
        winner, loser = np.broadcast_arrays(self.bot[:, :, None], self.bot[:, None, :])
        totals = np.column_stack([part[winner != loser] for part in (winner, loser, self.points())])
        return np.array(glicko.refit([glicko.Skill()] * len(self.ids), totals, self.bot.shape[1]))[:, 0]
