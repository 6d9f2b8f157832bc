"""Reads `--param NAME=LOW:HIGH` and its Python forms, and checks them against the bot."""

import ast
import contextlib
import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from croprl_league.errors import InputError
from croprl_league.league.options import listed
from croprl_league.league.tuning.space import Choice, Parameter, Range
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.bots.parameters import constants, with_parameters
from croprl_league.runner.bots.paths import bot_at, own_path
from croprl_league.text import printable

Requests = str | Iterable[str] | Mapping[str, Any]

MOST_PARAMETERS, MOST_CHOICES, _MOST_CHOICES_IN_ALL, _LARGEST = 100, 50, 500, 1e15
_STRAIGHT = str.maketrans("“”", '""')
_FORMS = "Write NAME=LOW:HIGH, NAME=LOW:HIGH:log or NAME=A,B,C."


def read_space(bot: Bot, given: Requests) -> list[Parameter]:
    """In the order of the bot's own constants, so that the order of the request makes no difference."""
    requests = list(given.items()) if isinstance(given, Mapping) else [_split(one) for one in listed(given)]
    originals = constants(bot)
    if not requests:
        found = f"{bot.name} has: {', '.join(originals):.300}." if originals else f"{bot.name} has no constants yet."
        raise InputError(f"Say what to tune, as in --param RISK=0:1. {found}")
    if len(requests) > MOST_PARAMETERS:
        raise InputError(f"That is {len(requests)} parameters. Tune at most {MOST_PARAMETERS} at a time.")
    space: dict[str, Parameter] = {}
    for name, request in requests:
        if name not in originals:
            with_parameters(bot, {str(name): 0})  # which says best why it can't be set
            raise InputError(f"Give --param {name} by its own name, {name.rpartition('.')[2]}.")
        if name in space:
            raise InputError(f"--param {name} is given twice.")
        space[name] = _parameter(bot, name, originals[name], request)
    if sum(len(one.options) for one in space.values() if isinstance(one, Choice)) > _MOST_CHOICES_IN_ALL:
        raise InputError(f"That is over {_MOST_CHOICES_IN_ALL} choices in all. Tune fewer at a time.")
    return [space[name] for name in originals if name in space]


def check_choices_have_their_files(bot: Bot, source: object, space: Iterable[Parameter]) -> None:
    """Candidates have only the original's files, which follow from its own values: WEIGHTS = "a.npy" omits b.npy."""
    path = own_path(source)
    if not path or not (path.is_dir() or path.suffix.lower() in (".py", ".ipynb")):
        return
    for one in space:
        for option in filter(lambda each: isinstance(each, str), one.options if isinstance(one, Choice) else []):
            if missing := bot_at(path, {**bot.parameters, one.name: option}).files.keys() - bot.files.keys():
                raise InputError(
                    printable(
                        f"With --param {one.name}={option:.60}, {bot.name} needs a file that it doesn't bring now. "
                        f"Add this line to its source: # croprl: include {min(missing)}"
                    )
                )


def _split(text: object) -> tuple[str, str]:
    name, _, request = str(text).partition("=")
    return name.strip(), request.strip()


def _parameter(bot: Bot, name: str, original: Any, request: Any) -> Parameter:
    shown = printable(f"--param {name}={request!s:.60}")
    if is_typed := isinstance(request, str):
        request = _from_text(request, original)
    elif isinstance(request, range) and request.step == 1:
        request = request.start, request.stop - 1
    if isinstance(request, tuple) and type(original) in (int, float, type(None)):
        return _range(bot, name, original, request, shown)

    if len(request := listed(request)) > MOST_CHOICES:
        raise InputError(f"{shown} has over {MOST_CHOICES} choices. Give fewer, or a range.")
    options = [_as_stored(bot, name, value) for value in request]
    if is_typed and any(repr(value) in map(repr, options[:index]) for index, value in enumerate(options)):
        raise InputError(f"{shown} repeats a choice. Commas part the choices, so write numbers as 0.5 and 1000.")
    options = [value for index, value in enumerate(options) if value not in options[:index]]
    if len(options) < 2:
        raise InputError(f"{shown} leaves nothing to search. {_FORMS}")
    return Choice(name, _as_stored(bot, name, repr(original) if isinstance(original, str) else original), options)


def _as_stored(bot: Bot, name: str, given: Any) -> Any:
    """As JSON, or as Python's text where JSON would change it: {1: 0.5} would come back as {"1": 0.5}."""
    changed = with_parameters(bot, {name: given})
    with contextlib.suppress(InputError):
        if with_parameters(bot, {name: changed.parameters[name]}).digest == changed.digest:
            return changed.parameters[name]
    return repr(constants(changed)[name])


def _from_text(text: str, original: Any) -> tuple[Any, ...] | list[Any]:
    """A tuple is a range, and a list holds choices."""
    if ":" in text and not isinstance(original, str | dict):
        return tuple(map(_number, text.split(":")))
    if isinstance(original, str):  # as a list is written, or as a word processor quotes
        text = (text[1:-1].strip() if text[:1] + text[-1:] == "[]" else text).translate(_STRAIGHT).removesuffix(",")
    with contextlib.suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        if not isinstance(original, str) or text.startswith(("'", '"')):  # so that a choice may have commas of its own
            return list(ast.literal_eval(f"[{text}]"))
    return [word.strip() for word in text.split(",")]


def _number(text: str) -> Any:
    for kind in int, float:
        with contextlib.suppress(ValueError):
            return kind(text)
    return text.strip().lower()


def _range(bot: Bot, name: str, original: Any, request: tuple[Any, ...], shown: str) -> Range:
    ends, scale = request[:2], request[2:]
    if len(ends) < 2 or scale not in ((), ("log",)) or not all(isinstance(end, Real) for end in ends):
        raise InputError(f"{shown} is not a range. {_FORMS} From Python, give choices as a list.")
    low, high = ends
    if not -_LARGEST <= low < high <= _LARGEST:
        raise InputError(f"{shown} needs LOW below HIGH, and both within ±{_LARGEST:.0e}.")
    if high - low < max(1e-9 * abs(high), 1 / _LARGEST):
        raise InputError(f"{shown} is too narrow to search.")
    if scale and low <= 0:
        raise InputError(f"{shown} is a log range, so LOW must be above 0.")
    whole = not isinstance(original, float) and all(isinstance(end, Integral) for end in ends)
    if isinstance(original, int) and not whole:
        raise InputError(
            f"{shown} has fractions, but {name} in {bot.name} is a whole number. "
            f"Give whole ends, or write {original}.0 in the file."
        )
    kind = int if whole else float
    middle = math.sqrt(low * high) if scale else (low + high) / 2
    return Range(name, kind(middle if original is None else original), kind(low), kind(high), whole, bool(scale))
