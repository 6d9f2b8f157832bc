"""Checks settings against a JSON schema, with messages that say what to change."""

import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jsonschema

from croprl_league.errors import InputError, unknown
from croprl_league.text import printable

Schema = dict[str, Any]

MAX_DEPTH = 12
MAX_FILE_BYTES = 1_000_000
_KINDS = {"integer": "a whole number", "number": "a number", "boolean": "true or false", "string": "text"}
_KINDS |= {"object": "an object, as {...}", "array": "a list", "null": "null"}


def number(description: str, low: float, high: float, default: float | None = None, kind: str = "number") -> Schema:
    schema = {"description": description, "type": kind, "minimum": low, "maximum": high}
    return schema if default is None else schema | {"default": default}


def integer(description: str, low: int, high: int, default: int | None = None) -> Schema:
    return number(description, low, high, default, kind="integer")


def checked(value: Any, schema: Schema, source: str = "") -> Any:
    """A plain copy of `value` without its nulls, which stand for defaults. Raises InputError at the first fault."""
    try:
        value = _tidy(value, schema, ())
        error = jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(value))
        if error:
            raise _explain(error)
    except InputError as error:
        raise InputError(printable(f"{source}: {error}" if source else str(error))) from None
    return value


def json_or_file(given: str, option: str) -> Any:
    """The value of a command-line option that holds JSON, or the path of a file that does."""
    if given.lstrip().startswith(("{", "[")):
        return parse_json(given, option)
    return read_json(Path(os.path.expanduser(given)))


def read_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"Can't read {str(path)!r}: {error}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes, the limit for a file of settings.")
    return parse_json(data, str(path))


def parse_json(data: bytes | str, source: str) -> Any:
    try:
        return json.loads(data, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise InputError(f"{source} is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"{source} is not valid JSON: {error}.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"{key!r} is given twice")
        found[key] = value
    return found


def _tidy(value: Any, schema: Schema, path: tuple[str, ...]) -> Any:
    """Do what jsonschema doesn't: refuse NaN and misspelt keys, and make numpy values and 4.0 plain."""
    where = ".".join(path)
    if len(path) > MAX_DEPTH:
        raise InputError(f"{path[0]} is nested too deeply.")
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        known = schema.get("properties", {})
        for key in value:
            if known and key not in known:
                raise unknown(schema.get("title", "setting"), key, known, where)
        each = schema.get("patternProperties", {}).get("", {})
        given = ((key, item) for key, item in value.items() if item is not None)
        return {key: _tidy(item, known.get(key, {}) | each, (*path, str(key))) for key, item in given}
    if isinstance(value, list | tuple):
        return [_tidy(item, schema.get("items", {}), (*path, str(index))) for index, item in enumerate(value)]
    if isinstance(value, float):
        if not math.isfinite(value):
            raise InputError(f"{where or 'The value'} is {json.dumps(value)}, but must be a finite number.")
        if value.is_integer() and "integer" in schema.get("type", ""):
            value = int(value)
    elif not isinstance(value, str | int | None):
        raise InputError(f"{where} is {value!r:.80}, which JSON can't hold.")
    if isinstance(value, int) and abs(value) >= 2**63:  # Kaggle's schemas have no maximum, but bots get msgpack
        raise InputError(f"{where or 'The value'} is too large: a whole number must fit in 64 bits.")
    return value


def _explain(error: jsonschema.ValidationError) -> InputError:
    where = ".".join(map(str, error.absolute_path)) or "The value"
    rule: Any = error.validator_value
    match error.validator:
        case "enum":
            return unknown("value", error.instance, map(str, rule), where)
        case "minimum":
            need = f"be at least {rule}"
        case "maximum":
            need = f"be at most {rule}"
        case "type":
            need = f"be {_KINDS[rule if isinstance(rule, str) else rule[0]]}"
        case "minItems":
            need = f"have at least {rule} items"
        case "maxItems":
            need = f"have at most {rule} items"
        case "maxLength":
            need = f"have at most {rule} characters"
        case "uniqueItems":
            need = "name each item once"
        case _:
            return InputError(f"{where}: {error.message:.200}.")
    return InputError(f"{where} is {error.instance!r:.80}, but must {need}.")
