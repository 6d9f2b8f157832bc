"""The dictionaries that bots receive. Bot processes import this, so it stays light."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgpack


class Struct(dict[str, Any]):
    """A dict whose keys are attributes too. As in Kaggle's own, a key set later with [] is only an item."""

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = self.__dict__[key] = value

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any: ...


def struct_maker(kind: type[Struct]) -> Callable[[dict[str, Any]], Struct]:
    """The plain dict becomes the Struct's attributes, which then read ten times faster than through __getattr__."""
    set_attributes = Struct.__dict__["__dict__"].__set__

    def make(plain: dict[str, Any]) -> Struct:
        struct = kind(plain)
        set_attributes(struct, plain)
        return struct

    return make


_make_struct = struct_maker(Struct)


def structs(value: Any) -> Any:
    """A deep copy of plain data, with every dict a Struct."""
    import msgspec  # several times faster at encoding, and not needed by bots' processes

    packed = msgspec.msgpack.encode(value, enc_hook=lambda array: array.tolist())
    return msgpack.unpackb(packed, object_hook=_make_struct, strict_map_key=False)
