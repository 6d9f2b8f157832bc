"""Names the value that keeps a function from being sent to another process."""

import functools
import inspect
import types
from collections.abc import Iterator
from itertools import islice
from typing import Any

import cloudpickle

from croprl_league.errors import InputError
from croprl_league.runner.bots.files.contents import shown

_MOST_PARTS = 1000  # of one value


def unsendable(function: Any, name: str, error: Exception) -> InputError:
    path, value, seen = name, function, {id(function)}
    while found := next((part for part in islice(_parts(value, path), _MOST_PARTS) if _fails(part[1], seen)), None):
        path, value = found
    return InputError(
        f"{shown(name)} can't be sent to a process of its own, because of {shown(path)} ({shown(error)}). "
        "Make that value inside the function, on its first call, or put the bot in a .py file."
    )


def _fails(value: Any, seen: set[int]) -> bool:
    if id(value) in seen:
        return False
    seen.add(id(value))
    try:
        cloudpickle.dumps(value)
    except Exception:
        return True
    return False


def _parts(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, types.FunctionType):
        codes = [value.__code__]
        for code in codes:
            codes += filter(inspect.iscode, code.co_consts)
            yield from ((name, value.__globals__[name]) for name in code.co_names if name in value.__globals__)
        yield from zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
        yield from ((f"a default of {path}", default) for default in value.__defaults__ or ())
    elif isinstance(value, types.CellType):
        yield path, value.cell_contents
    elif isinstance(value, types.MethodType):
        yield path, value.__self__
    elif isinstance(value, functools.partial):
        yield from ((path, part) for part in (value.func, *value.args))
        yield from value.keywords.items()
    elif isinstance(value, dict | list | tuple):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        yield from ((f"{path}[{key!r}]", item) for key, item in items)
    else:
        yield from ((f"{path}.{name}", part) for name, part in getattr(value, "__dict__", {}).items())
        yield type(value).__name__, type(value)
