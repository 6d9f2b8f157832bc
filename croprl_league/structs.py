"""The dictionaries that bots receive. Bot processes import this, so it stays light."""

from typing import Any

import msgpack


class Struct(dict[str, Any]):
    """A dict whose keys are attributes too, like the observations of Kaggle's own runner."""

    __slots__ = ()

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(key) from None

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value


def unpack_structs(data: bytes) -> Any:
    return msgpack.unpackb(data, object_hook=Struct, strict_map_key=False)


def structs(value: Any) -> Any:
    """A deep copy of plain data, with every dict a Struct."""
    return unpack_structs(msgpack.packb(value, default=lambda array: array.tolist()))
