"""Decodes what a bot is given each step.

Kaggle gives a bot fresh copies of everything. Decoding is most of a simple bot's time, so parts that the game marks
as lasting are decoded once and shared between steps, until the bot first changes any of its inputs.
"""

from collections.abc import Callable
from typing import Any

import msgpack

from croprl_league.structs import Struct, struct_maker

_KEPT = 8


class Watched(Struct):
    """Notes any change in `_changed`, which the whole process shares."""


_changed = False


def _watching(method: Callable[..., Any]) -> Callable[..., Any]:
    def change(*arguments: Any, **keywords: Any) -> Any:
        global _changed
        _changed = True
        return method(*arguments, **keywords)

    return change


for _name in "__setitem__", "__delitem__", "__ior__", "clear", "pop", "popitem", "setdefault", "update":
    setattr(Watched, _name, _watching(getattr(dict, _name)))

_make = struct_maker(Watched)


class Inputs:
    def __init__(self) -> None:
        self._kept: dict[bytes, Any] = {}
        self._lists: list[list[Any]] = []  # a list can't report a change, so these are compared with copies
        self._copies: list[list[Any]] = []

    def observation(self, packed: bytes) -> Struct:
        """From a dict, or from (dict, more keys, their values)."""
        global _changed
        try:
            _changed = _changed or self._lists != self._copies
        except ValueError:  # the bot put an array in one
            _changed = True
        parts = msgpack.unpackb(packed, object_hook=_make, ext_hook=self.lasting, strict_map_key=False)
        if isinstance(parts, Struct):
            return parts
        first, keys, values = parts
        merged = first.__dict__.copy()
        merged.update(zip(keys, values))
        return _make(merged)

    def lasting(self, _: int, packed: bytes) -> Any:
        if _changed:
            return msgpack.unpackb(packed, object_hook=_make, ext_hook=self.lasting, strict_map_key=False)
        value = self._kept.pop(packed, None)
        if value is None:
            hooks = {"object_hook": _make, "ext_hook": self.lasting, "list_hook": self._watch_list}
            value = msgpack.unpackb(packed, strict_map_key=False, **hooks)
            if len(self._kept) >= _KEPT:
                del self._kept[next(iter(self._kept))]
        self._kept[packed] = value  # last in order, so that the one unused for longest goes first
        return value

    def _watch_list(self, items: list[Any]) -> list[Any]:
        self._lists.append(items)
        self._copies.append(items.copy())
        return items
