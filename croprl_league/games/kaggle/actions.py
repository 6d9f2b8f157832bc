"""Reads a bot's action as Kaggle's `Environment.step` does."""

from typing import Any

import jsonschema
import msgspec
from cachetools import LRUCache

from croprl_league.games.interface import Json
from croprl_league.games.kaggle.library import kaggle_environments
from croprl_league.text import defuse

_UNFIT_KEYS = ("self", "items")  # Kaggle's structs can't hold the first, and drop the second


class ActionReader:
    def __init__(self, schema: Json) -> None:
        self._schema = {**kaggle_environments.utils.schemas.state.properties.action, **schema}
        self._validator = jsonschema.Draft202012Validator(self._schema)
        self._known: LRUCache[bytes, tuple[Any, str | None]] = LRUCache(256)  # checking costs more than many a step

    def read(self, action: Any) -> tuple[Any, str | None]:
        """The action with its defaults, which is not to be changed, and its fault if it has one."""
        encoded = msgspec.json.encode(action)
        if encoded not in self._known:
            action = self._with_defaults(_recordable(msgspec.json.decode(encoded)))
            error = next(self._validator.iter_errors(action), None)
            self._known[encoded] = action, f"Its action is not valid: {error.message:.300}." if error else None
        return self._known[encoded]

    def idle(self) -> Any:
        """The nearest thing to doing nothing."""
        action = self._with_defaults(None)
        return {} if action is None and self._schema.get("type") == "object" else action

    def _with_defaults(self, action: Any) -> Any:
        return kaggle_environments.utils.default_schema(self._schema, action)


def _recordable(action: Any) -> Any:
    """A copy with no markup, which Kaggle's pages would run."""
    if isinstance(action, dict):
        return {defuse(key): _recordable(value) for key, value in action.items() if key not in _UNFIT_KEYS}
    if isinstance(action, list):
        return [_recordable(item) for item in action]
    return defuse(action) if isinstance(action, str) else action
