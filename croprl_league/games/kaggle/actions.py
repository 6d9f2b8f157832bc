"""Reads a bot's action as Kaggle's `Environment.step` does."""

import re
from functools import lru_cache
from typing import Any

import jsonschema
import msgspec

from croprl_league.games.interface import Json
from croprl_league.games.kaggle.library import kaggle_environments
from croprl_league.text import defuse

_UNFIT_KEYS = ("self", "items")  # Kaggle's structs can't hold the first, and drop the second
_UNFIT = re.compile(rb'[<>&]|"self"|"items"')
_NO_RULE = {"description", "type", "default"}


class ActionReader:
    def __init__(self, schema: Json) -> None:
        self._schema = {**kaggle_environments.utils.schemas.state.properties.action, **schema}
        self._validator = jsonschema.Draft202012Validator(self._schema)
        self._takes_any_dict = self._schema.get("type") == "object" and self._schema.keys() <= _NO_RULE
        self._defaults = kaggle_environments.utils.get(self._schema, dict, path=["default"], fallback={})
        self._checked = lru_cache(256)(self._check)  # bots repeat themselves, and checking costs more than many a step

    def read(self, action: Any) -> tuple[Any, str | None]:
        """The action with its defaults, which is not to be changed, and its fault if it has one."""
        encoded = msgspec.json.encode(action)
        if self._takes_any_dict and isinstance(action, dict) and not _UNFIT.search(encoded):
            filled = msgspec.json.decode(encoded)
            for key, default in self._defaults.items():
                filled.setdefault(key, default)
            return filled, None
        return self._checked(encoded)

    def idle(self) -> Any:
        """The nearest thing to doing nothing."""
        return self.read({} if self._schema.get("type") == "object" else None)[0]

    def _check(self, encoded: bytes) -> tuple[Any, str | None]:
        action = kaggle_environments.utils.default_schema(self._schema, _recordable(msgspec.json.decode(encoded)))
        error = next(self._validator.iter_errors(action), None)
        return action, f"Its action is not valid: {error.message:.300}." if error else None


def _recordable(action: Any) -> Any:
    """A copy with no markup, which Kaggle's pages would run."""
    if isinstance(action, dict):
        return {defuse(key): _recordable(value) for key, value in action.items() if key not in _UNFIT_KEYS}
    if isinstance(action, list):
        return [_recordable(item) for item in action]
    return defuse(action) if isinstance(action, str) else action
