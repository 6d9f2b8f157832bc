"""`mybot.py@RISK=0.3`: a bot with other values for its top-level constants."""

import ast
import contextlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from croprl_league.errors import InputError, unknown
from croprl_league.runner.bots.constants import NOT_A_LITERAL, Source, literal
from croprl_league.runner.bots.record import Bot, digest_of, safe_name
from croprl_league.runner.guest.loading import ENTRY, place
from croprl_league.text import printable

_SETTING = re.compile(r"""\s*([\w.]+)\s*=\s*("[^"]*"|'[^']*'|.*?)\s*(?:,(?=\s*[\w.]+\s*=)|,?\Z)""", re.DOTALL)
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_SEQUENCES = (list, tuple, set)
_source = lru_cache(maxsize=256)(Source)  # a tuner rewrites the same files for every candidate


def split_values(text: str) -> tuple[str, dict[str, str]]:
    """`mybot.py@RISK=0.3` as ("mybot.py", {"RISK": "0.3"}). A path that exists as written wins."""
    marks = [found.start() for found in re.finditer(r"@\s*[\w.]+\s*=", text)]
    if not marks or _exists(text):
        return text, {}
    mark = next((mark for mark in reversed(marks) if _exists(text[:mark])), marks[0])
    values: dict[str, str] = {}
    for name, value in _SETTING.findall(text[mark + 1 :]):
        if name in values:
            raise InputError(f"{printable(text)} sets {name} twice.")
        values[name] = value
    return text[:mark], values


def constants(bot: Bot) -> dict[str, Any]:
    """The names that can be set, with their values now. One that two of its modules have is `module.NAME`."""
    return {name: _source(bot.files[path]).constants[own].value for name, (path, own) in _places(bot).items()}


def with_parameters(bot: Bot, values: Mapping[str, Any]) -> Bot:
    """An ordinary bot whose source has these values. Text is read as the constant's type, so "0.3" will do."""
    if not values:
        return bot
    places, changes, parameters = _places(bot), dict[str, dict[str, Any]](), dict(bot.parameters)
    for name, given in values.items():
        path, own = places.get(name) or _qualified(bot, name, places)
        old = _source(bot.files[path]).constants[own].value
        value = _as_type_of(old, given, f"{name} in {bot.name}")
        parameters[name] = json.loads(json.dumps(value, default=_as_json, skipkeys=True))
        if repr(value) != repr(old):
            changes.setdefault(path, {})[own] = value
    files = bot.files | {path: _source(bot.files[path]).rewritten(new) for path, new in changes.items()}
    stem = bot.name.partition("@")[0] if bot.parameters else bot.name
    name = f"{stem}@" + ",".join(f"{name}={value}" for name, value in parameters.items())
    return replace(bot, name=safe_name(name), digest=digest_of(files), files=files, parameters=parameters)


def _places(bot: Bot) -> dict[str, tuple[str, str]]:
    """The file of each name, and the name there."""
    try:
        entry = _source(bot.files[ENTRY])
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        where = place(ENTRY, getattr(error, "lineno", None) or 1, bot.entry_label)
        raise InputError(f"Can't read the constants of {where}: {getattr(error, 'msg', error)}.") from None
    paths: dict[str, list[str]] = {}
    for path in sorted(path for path in bot.files if path.endswith(".py") and path != ENTRY):
        with contextlib.suppress(*NOT_A_LITERAL):  # a broken file is reported if and when the bot loads it
            for name in _source(bot.files[path]).constants:
                paths.setdefault(name, []).append(path)
    places = {name: (ENTRY, name) for name in entry.constants}
    for name, found in paths.items():
        is_alone = len(found) == 1 and name not in entry.constants and name not in entry.computed
        places |= {name if is_alone else f"{_module(path)}.{name}": (path, name) for path in found}
    return places


def _qualified(bot: Bot, name: str, places: Mapping[str, tuple[str, str]]) -> tuple[str, str]:
    for path, own in places.values():
        if name == f"{_module(path)}.{own}":
            return path, own
    if namesakes := [full for full, (_, own) in places.items() if own == name]:
        raise InputError(f"{name} is in several files of {bot.name}. Say which: {' or '.join(namesakes)}.")
    if line := _source(bot.files[ENTRY]).computed.get(name):
        where = place(ENTRY, line, bot.entry_label)
        raise InputError(f"{name} is worked out in {where}, so it can't be set. Give it a plain value there.")
    if not places:
        raise InputError(f"{bot.name} has no constant to set. Write one at the top of its file, as in: {name} = 0.5")
    raise unknown("constant", name, places, bot.name)


def _as_type_of(old: Any, given: Any, what: str) -> Any:
    value = given.tolist() if hasattr(given, "tolist") else given  # numpy
    if isinstance(value, str):
        value = _read(value, wants_text=isinstance(old, str))
    kind, found = type(old), type(value)
    is_whole = (kind, found) == (int, float) and value.is_integer()
    fits = is_whole or found is kind or (kind, found) == (float, int) or {kind, found} <= {*_SEQUENCES}
    with contextlib.suppress(*NOT_A_LITERAL):
        if fits or old is None:
            return ast.literal_eval(repr(kind(value) if fits and old is not None else value))  # refuses nan and objects
    wanted = _KINDS.get(kind, "a plain value" if old is None else f"a {kind.__name__}")
    advice = f" To allow fractions, write {old}.0 in the file." if (kind, found) == (int, float) else ""
    raise InputError(printable(f"{what} is {wanted}, now {old!r:.60}, so it can't be {given!r:.60}.{advice}"))


def _read(text: str, wants_text: bool) -> Any:
    words = {"true": True, "false": False, "none": None, "null": None}
    try:
        value = literal(ast.parse(text.strip(), mode="eval").body)
    except NOT_A_LITERAL:
        value = words.get(text.lower(), text)
    return text if wants_text and not isinstance(value, str) else value


def _as_json(value: object) -> object:
    return sorted(value, key=repr) if isinstance(value, set) else repr(value)


def _module(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _exists(text: str) -> bool:
    return os.path.exists(os.path.expanduser(text))
