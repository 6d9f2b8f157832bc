"""Finished games as arrays, and who beat whom in them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from croprl_league.stats import placings
from croprl_league.stats.placings import FORFEIT, Floats, Ints

MAX_BLOCKS = 50


@dataclass(frozen=True)
class Outcomes:
    """One entry for each seat of each game, in any order."""

    table: Ints  # entries with the same value are ranked against each other; they share a seed
    seed: Ints
    bot: Ints  # from 0 to bot_count - 1
    score: Floats
    bot_count: int

    def where(self, keep: NDArray[np.bool_] | Ints) -> Self:
        return type(self)(self.table[keep], self.seed[keep], self.bot[keep], self.score[keep], self.bot_count)

    def blocks(self) -> list[Self]:
        """Independent parts to resample: one for each seed, or whole seeds dealt evenly into MAX_BLOCKS."""
        block = np.unique(self.seed, return_inverse=True)[1] % MAX_BLOCKS
        order = np.lexsort((self.score, self.bot, block))  # so that sums don't depend on the order of games
        return [self.where(part) for part in np.split(order, np.flatnonzero(np.diff(block[order])) + 1)]

    def points(self) -> Floats:
        """[a, b]: how often a finished above b, with half for a tie. A bot's clones are not its rivals."""
        seats = self.where(np.argsort(self.table, kind="stable"))
        points = np.zeros((self.bot_count, self.bot_count))
        for gap in range(1, len(seats.table)):
            first = np.flatnonzero(seats.table[gap:] == seats.table[:-gap])
            if not len(first):
                break
            won = placings.points(seats.score[first], seats.score[first + gap])
            np.add.at(points, (seats.bot[first], seats.bot[first + gap]), won)
            np.add.at(points, (seats.bot[first + gap], seats.bot[first]), 1 - won)
        np.fill_diagonal(points, 0)
        return points

    def wins(self) -> Ints:
        """For each bot, the tables at which it alone had the best score, above at least one rival."""
        tables, table = np.unique(self.table, return_inverse=True)
        best = np.full(len(tables), FORFEIT)
        np.maximum.at(best, table, self.score)

        def sole_bot(among: NDArray[np.bool_] | slice) -> Ints:
            lowest, highest = np.full(len(tables), self.bot_count), np.full(len(tables), -1)
            np.minimum.at(lowest, table[among], self.bot[among])
            np.maximum.at(highest, table[among], self.bot[among])
            return np.where(lowest == highest, lowest, -1)

        winner = sole_bot(self.score == best[table])
        return np.bincount(winner[(winner >= 0) & (sole_bot(slice(None)) < 0)], minlength=self.bot_count)
