"""Decodes what a bot is given each step.

Kaggle gives a bot fresh copies of everything. Decoding is most of a simple bot's time, so parts that stay the same
are decoded once and shared between steps, until the bot first changes any of its inputs.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgpack

from croprl_league.games.parcels import READERS, Reader
from croprl_league.structs import Struct, struct_maker

_KEPT = 4096  # Kaggriculture has a value for each tile
_BUFFER_BYTES = 2**12  # at first: new memory is slow in a fork


class Watched(Struct):
    """Notes any change in `_changed`, which the whole process shares."""


_changed = False
_lists: list[list[Any]] = []  # a list can't report a change, so the shared ones are compared with copies
_copies: list[list[Any]] = []


def _watching(method: Callable[..., Any]) -> Callable[..., Any]:
    def change(*arguments: Any, **keywords: Any) -> Any:
        if not _changed:
            _stop_sharing()
        return method(*arguments, **keywords)

    return change


for _name in "__setitem__", "__delitem__", "__ior__", "clear", "pop", "popitem", "setdefault", "update":
    setattr(Watched, _name, _watching(getattr(dict, _name)))

_make = struct_maker(Watched)


def unpacker() -> msgpack.Unpacker:
    """It splits and decodes the requests that it is fed."""
    return msgpack.Unpacker(
        read_size=_BUFFER_BYTES, max_buffer_size=0, object_hook=_make, ext_hook=_decode_once, strict_map_key=False
    )


class Inputs:
    def __init__(self, packed_configuration: bytes, raw_path: str | None, count: int) -> None:
        """The bot takes the first `count` of the observation and the configuration."""
        self._packed_configuration, self._raw_path, self._count = packed_configuration, raw_path, count
        self._configuration: Any = None
        self._reader: Reader | None = None

    def arguments(self, parcel: Any) -> tuple[Struct, ...]:
        """From what `Episode.parcel` gave."""
        if _changed:
            _decode_once.cache_clear()
        if self._configuration is None or (_changed and self._count == 2):
            self._configuration = _decode(0, self._packed_configuration)
            if self._raw_path:
                dict.__setitem__(self._configuration, "__raw_path__", self._raw_path)  # as env.run adds it
        if type(parcel) is list:
            if self._reader is None:
                self._reader = READERS[parcel[0]](self._configuration, _make)
            elif _changed:
                self._reader.forget()
            parcel = _make(self._reader.read(parcel))
        return (parcel, self._configuration)[: self._count]


def check_lists() -> None:
    """After each of the bot's steps."""
    try:
        if _lists != _copies:
            _stop_sharing()
    except ValueError:  # the bot put an array in one
        _stop_sharing()


def _stop_sharing() -> None:
    global _changed
    _changed = True
    _decode_once.cache_clear()
    _lists.clear()
    _copies.clear()


def _decode(skipped: int, packed: bytes) -> Any:
    """The first `skipped` bytes only tell equal values in different places apart."""
    watch = None if _changed else _watch_list
    return msgpack.unpackb(
        packed[skipped:], object_hook=_make, ext_hook=_decode_once, list_hook=watch, strict_map_key=False
    )


_decode_once = lru_cache(_KEPT)(_decode)


def _watch_list(items: list[Any]) -> list[Any]:
    _lists.append(items)
    _copies.append(items.copy())
    return items
