"""What each parameter does to the result, by the model, with the others held at the leader's values."""

from typing import Any

import msgspec
import numpy as np

from croprl_league.league.tuning.search.rounds import Search
from croprl_league.league.tuning.space import Choice, Parameter

_POINTS = 41
_Z = 1.96


class Effect(msgspec.Struct, frozen=True):
    """`gain` is over the leader's value, in score or in places. More is better in both."""

    value: Any
    gain: float
    low: float  # of a 95% interval
    high: float


def effects(search: Search) -> dict[str, list[Effect]]:
    """By parameter, from one end of its range to the other."""
    leader, found = search.point(search.leader), {}
    for index, one in enumerate(search.space):
        values = _shown(one, search.leader[one.name])
        points = np.tile(leader, (len(values), 1))
        points[:, index] = [one.position(value) for value in values]
        gains, errors = (part.tolist() for part in search.model.gains(points, leader))
        rows = zip(values, gains, errors, strict=True)
        found[one.name] = [Effect(value, gain, gain - _Z * error, gain + _Z * error) for value, gain, error in rows]
    return found


def _shown(one: Parameter, leading: Any) -> list[Any]:
    if isinstance(one, Choice):
        return one.options
    values = {leading, one.original, *map(one.value, np.linspace(0, 1, _POINTS).tolist())}
    return sorted(value for value in values if one.low <= value <= one.high)
