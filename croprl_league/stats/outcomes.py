"""Finished games as arrays, and who beat whom in them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from croprl_league.stats import placings
from croprl_league.stats.placings import FORFEIT, Floats, Ints

MAX_BLOCKS = 50


class Pairs(NamedTuple):
    """Every two entries of different bots at one table: a bot's clones are not its rivals."""

    first: Ints  # indices of entries
    second: Ints
    won: Floats  # the first's points from the second


@dataclass(frozen=True)
class Outcomes:
    """One entry for each seat of each game, in any order."""

    table: Ints  # from 0. Entries with the same value are ranked against each other; they share a seed
    seed: Ints  # from 0
    bot: Ints  # from 0 to bot_count - 1
    score: Floats
    bot_count: int

    def where(self, keep: NDArray[np.bool_] | Ints) -> Self:
        return type(self)(self.table[keep], self.seed[keep], self.bot[keep], self.score[keep], self.bot_count)

    @cached_property
    def block(self) -> Ints:
        """Independent parts to resample: one for each seed, or whole seeds dealt evenly into MAX_BLOCKS."""
        return self.seed % MAX_BLOCKS

    @cached_property
    def by_bot(self) -> list[Ints]:
        """Each bot's entries, worst first, so that sums over them don't depend on the order of games."""
        order = np.argsort(self.bot.astype(np.min_scalar_type(self.bot_count)), kind="stable")
        groups = np.split(order, np.cumsum(np.bincount(self.bot, minlength=self.bot_count))[:-1])
        return [own[np.argsort(self.score[own])] for own in groups]

    @cached_property
    def pairs(self) -> Pairs:
        order = np.argsort(self.table, kind="stable")
        table, bot, score = self.table[order], self.bot[order], self.score[order]
        parts = [Pairs(order[:0], order[:0], score[:0])]
        for gap in range(1, len(table)):
            if not (together := table[gap:] == table[:-gap]).any():
                break
            first = np.flatnonzero(together & (bot[gap:] != bot[:-gap]))
            parts.append(Pairs(order[first], order[gap:][first], placings.points(score[first], score[gap:][first])))
        return Pairs(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def points(self) -> Floats:
        """[a, b]: how often a finished above b, with half for a tie."""
        (first, second, won), count = self.pairs, self.bot_count
        cell = self.bot[first] * count + self.bot[second]
        taken, met = (np.bincount(cell, weight, count**2).reshape(count, count) for weight in (won, None))
        return taken + (met - taken).T

    @cached_property
    def seat_points(self) -> tuple[np.ndarray, np.ndarray]:
        """For each entry: its points, and the rivals that it met."""
        (first, second, won), size = self.pairs, len(self.bot)
        points = np.bincount(first, won, size) + np.bincount(second, 1 - won, size)
        return points, np.bincount(first, minlength=size) + np.bincount(second, minlength=size)

    def wins(self) -> Ints:
        """For each bot, the tables at which it alone had the best score, above at least one rival."""
        points, rivals = self.seat_points
        best = np.flatnonzero((points == rivals) & (rivals > 0))
        once = best[np.unique(self.table[best], return_index=True)[1]]  # its clones may share the win
        return np.bincount(self.bot[once], minlength=self.bot_count)

    def finished(self, bot: int) -> Ints:
        """This bot's entries without its forfeits, worst first."""
        own = self.by_bot[bot]
        return own[np.searchsorted(self.score[own], FORFEIT, side="right") :]


def means_by(key: Ints, values: Floats, counts: Floats | None = None) -> tuple[Ints, Floats]:
    """The distinct keys in order, and for each the sum of its values over the sum of its counts (1 each)."""
    keys, group = np.unique(key, return_inverse=True)
    return keys, np.bincount(group, values) / np.bincount(group, counts)
