"""Decodes what a bot is given each step.

Kaggle gives a bot fresh copies of everything. Decoding is most of a simple bot's time, so parts that the game marks
as lasting are decoded once and shared between steps, until the bot first changes any of its inputs.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgpack

from croprl_league.structs import Struct, struct_maker

_KEPT = 4096  # Kaggriculture has a value for each tile
_THREE_ITEMS = 0x93  # how msgpack starts such an array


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
    def __init__(self, packed_configuration: bytes, raw_path: str | None) -> None:
        self._packed_configuration, self._raw_path = packed_configuration, raw_path
        self._configuration: Any = None
        self._reader = msgpack.Unpacker(read_size=2**12, ext_hook=lambda *parts: parts)
        self._head, self._keys = b"none yet", list[str]()  # the start of the last request, and the keys in it
        self._slots = self._blank = dict[str, Any]()  # with room for those keys: alone, and after the dict's own
        self._decode_once = lru_cache(_KEPT)(self._decode)
        self._lists: list[list[Any]] = []  # a list can't report a change, so these are compared with copies
        self._copies: list[list[Any]] = []

    def arguments(self, packed: bytes, count: int) -> tuple[Struct, ...]:
        """The first `count` of the observation and the configuration."""
        global _changed
        try:
            _changed = _changed or self._lists != self._copies
        except ValueError:  # the bot put an array in one
            _changed = True
        if count < 2:
            return (self._observation(packed),) if count else ()
        if _changed or self._configuration is None:
            self._configuration = self._decode(0, self._packed_configuration)
            if self._raw_path:
                dict.__setitem__(self._configuration, "__raw_path__", self._raw_path)  # as env.run adds it
        return self._observation(packed), self._configuration

    def _observation(self, packed: bytes) -> Struct:
        """From a dict, or from (a lasting dict, lasting keys for it, their values)."""
        hook = self._decode if _changed else self._decode_once
        if packed[0] != _THREE_ITEMS:
            return msgpack.unpackb(packed, object_hook=_make, ext_hook=hook, strict_map_key=False)
        if _changed or not packed.startswith(self._head):
            self._take_head(packed)
        merged = self._blank.copy()
        values = msgpack.unpackb(packed[len(self._head) :], object_hook=_make, ext_hook=hook, strict_map_key=False)
        merged.update(zip(self._keys, values))
        return _make(merged)

    def _take_head(self, packed: bytes) -> None:
        """The dict is not kept as other lasting values are: it never comes back, and new memory is slow in a fork."""
        self._reader.feed(packed)
        start = self._reader.tell()
        self._reader.read_array_header()
        first, keys = self._decode(*self._reader.unpack()), self._decode_once(*self._reader.unpack())
        self._head = packed[: self._reader.tell() - start]
        self._reader.skip()
        if keys is not self._keys:
            self._keys, self._slots = keys, dict.fromkeys(keys)
        self._blank = first.__dict__ | self._slots

    def _decode(self, skipped: int, packed: bytes) -> Any:
        """The first `skipped` bytes only tell equal values in different places apart."""
        watch, hook = (None, self._decode) if _changed else (self._watch_list, self._decode_once)
        return msgpack.unpackb(
            packed[skipped:], object_hook=_make, ext_hook=hook, list_hook=watch, strict_map_key=False
        )

    def _watch_list(self, items: list[Any]) -> list[Any]:
        self._lists.append(items)
        self._copies.append(items.copy())
        return items
