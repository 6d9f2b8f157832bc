"""The shapes that the model adds up: smooth curves along each parameter, and products of two of them."""

from collections.abc import Sequence

import numpy as np

from croprl_league.league.tuning.space import Choice, Parameter
from croprl_league.stats.placings import Floats, Ints

GRID = np.linspace(0, 1, 201)  # the positions that are searched along each parameter

_CURVES = 10  # for each range
_LENGTH_SCALE = 0.6
_PRODUCTS = 120


class Features:
    """A point is an array (parameters,) of positions from 0 to 1."""

    def __init__(self, space: Sequence[Parameter]) -> None:
        self.tables = [_curves(one) for one in space]  # each (grid, curves)
        sizes = [table.shape[1] for table in self.tables]
        self.columns = [slice(end - size, end) for size, end in zip(sizes, np.cumsum(sizes), strict=True)]
        self.owner = np.repeat(np.arange(len(space)), sizes)  # the parameter of each curve
        self.curves = len(self.owner)
        strength = np.concatenate([(table**2).mean(axis=0) for table in self.tables]).round(9)
        left, right = np.nonzero(self.owner[:, None] < self.owner)
        strongest = np.argsort(-strength[left] * strength[right], kind="stable")[:_PRODUCTS]
        self.left, self.right = left[strongest], right[strongest]  # the two curves of each product
        self.count = self.curves + len(strongest)

    def __call__(self, points: Floats) -> Floats:
        """(n, parameters) -> (n, count): the curves, and then the products."""
        curves = np.hstack([table[rows] for table, rows in zip(self.tables, on_grid(points).T, strict=True)])
        return np.hstack([curves, curves[:, self.left] * curves[:, self.right]])

    def climb(self, start: Floats, weights: Floats, allowed: np.ndarray, order: Ints) -> Floats:
        """For each row of `weights`, move each parameter in `order` to its best place in `allowed` (parameters, grid).

        A parameter stays where it is unless another place is better.
        """
        rows, points = np.arange(len(weights)), np.tile(start, (len(weights), 1))
        curves = self(points)[:, : self.curves]
        for index in order:
            table, slopes = self.tables[index], weights[:, : self.curves].copy()
            for own, other in (self.left, self.right), (self.right, self.left):
                products = np.flatnonzero(self.owner[own] == index)
                np.add.at(slopes.T, own[products], (weights[:, self.curves + products] * curves[:, other[products]]).T)
            heights = np.where(allowed[index], slopes[:, self.columns[index]] @ table.T, -np.inf)
            now, top = on_grid(points[:, index]), heights.argmax(axis=1)
            best = np.where(heights[rows, top] > heights[rows, now], top, now)
            points[:, index], curves[:, self.columns[index]] = GRID[best], table[best]
        return points


def on_grid(positions: Floats) -> Ints:
    return np.rint(positions * (len(GRID) - 1)).astype(np.int64)


def _curves(parameter: Parameter) -> Floats:
    """The leading eigenfunctions of a Matérn 3/2 kernel, so that their sum is close to a Gaussian process."""
    positions, rows = np.unique([parameter.position(parameter.value(at)) for at in GRID.tolist()], return_inverse=True)
    if isinstance(parameter, Choice):
        kernel, count = 0.5 * np.eye(len(positions)), len(positions)  # choices have no order
    else:
        distance = np.sqrt(3) * np.abs(positions[:, None] - positions) / _LENGTH_SCALE
        kernel, count = (1 + distance) * np.exp(-distance), _CURVES
    centring = np.eye(len(positions)) - 1 / len(positions)
    strengths, shapes = np.linalg.eigh(centring @ kernel @ centring)
    kept = slice(-min(count, len(positions) - 1), None)
    return (shapes[:, kept] * np.sqrt(strengths[kept].clip(0)))[rows]
