"""Turns whatever a bot returned into JSON of bounded size."""

import json
import math
from collections.abc import Mapping
from typing import Any

from croprl_league.runner import limits

_LONGEST_TEXT = 10_000
_NUMBERS, _CONTAINERS = (int, float), (list, dict, tuple, Mapping)  # the slow check last
_to_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode


class UnreadableError(Exception):
    pass


class ActionEncoder:
    def __init__(self) -> None:
        self.converted: set[str] = set()  # the types met so far that are not plain JSON
        self._room = self._containers = 0

    def encode(self, action: Any) -> bytes:
        if not (action is None or isinstance(action, int | float | str | list | dict) or _is_array(action)):
            raise UnreadableError(f"Its action is a {type(action).__name__}, which is not JSON.")
        self._room, self._containers = limits.ACTION_BYTES // 2, 0
        body = _to_json(self._plain(action, limits.ACTION_DEPTH))
        data = body.encode(errors="replace")
        if len(data) > limits.ACTION_BYTES:
            raise _too_large()
        return data

    def _plain(self, value: Any, depth: int) -> Any:
        self._room -= 1
        if self._room < 0:
            raise _too_large()
        if isinstance(value, str):
            return value[:_LONGEST_TEXT]
        if type(value) is not list and _is_array(value):
            self.converted.add(f"{type(value).__module__}.{type(value).__name__}")
            if math.prod(getattr(value, "shape", ())) > self._room:
                raise _too_large()
            value = value.tolist()
        if value is None or isinstance(value, _NUMBERS):
            return value if not value or abs(value) < 2**63 else "(a number out of range)"  # NaN too
        if not isinstance(value, _CONTAINERS):
            return value if isinstance(value, str) else f"({type(value).__name__})"
        if depth == 0:
            raise UnreadableError(f"Its action is nested over {limits.ACTION_DEPTH} deep.")
        self._containers += 1
        if self._containers > limits.ACTION_CONTAINERS:
            raise UnreadableError(f"Its action has over {limits.ACTION_CONTAINERS:,} lists and dicts.")
        if type(value) is not list and isinstance(value, Mapping):
            return {str(key): self._plain(item, depth - 1) for key, item in value.items()}
        if isinstance(value, tuple):
            self.converted.add("tuple")
        return [self._plain(item, depth - 1) for item in value]


def _is_array(value: Any) -> bool:
    """Of numpy, torch or the like. The class np.int64 has the method too, and a dict may answer to any attribute."""
    return hasattr(value, "tolist") and not isinstance(value, dict | type)


def _too_large() -> UnreadableError:
    return UnreadableError(f"Its action is over {limits.ACTION_BYTES // 1024} KB.")
