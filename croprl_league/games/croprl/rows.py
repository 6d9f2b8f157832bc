"""Reads numpy records as Python values, several times faster than their `tolist` does."""

import struct
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from operator import itemgetter
from typing import Any

import numpy as np

from croprl_league.sim.state import Array

Row = tuple[Any, ...]


def row_reader(records: Array) -> Callable[[], Iterator[Row]]:
    """What it returns gives each record's values as they are then: those of its fields that are 8-byte numbers."""
    return partial(_layout(records.dtype)[0].iter_unpack, records.view(np.uint8).data)


def picker(kind: np.dtype[Any], fields: Iterable[str]) -> Callable[[Row], Any]:
    """Takes these fields from a row, as `itemgetter` does. An array field gives all its items."""
    names = _layout(kind)[1]
    return itemgetter(*(index for field in fields for index, name in enumerate(names) if name == field))


@cache
def _layout(kind: np.dtype[Any]) -> tuple[struct.Struct, list[str]]:
    codes, names = "=", []
    for name in kind.names or ():
        if code := {"float64": "d", "int64": "q"}.get(kind[name].base.name):
            names += [name] * (kind[name].itemsize // 8)
        codes += code * (kind[name].itemsize // 8) if code else f"{kind[name].itemsize}x"
    return struct.Struct(codes), names
