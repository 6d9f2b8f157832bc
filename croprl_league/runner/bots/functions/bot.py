"""A function or callable object as a bot: its pickle, and a main.py that loads it in the bot's own process."""

import contextlib
import functools
import inspect
import sys
import textwrap
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cloudpickle

from croprl_league.agents import Agent
from croprl_league.errors import InputError
from croprl_league.runner import limits
from croprl_league.runner.bots.files.contents import SIZE_LIMIT, over_limit, shown
from croprl_league.runner.bots.functions.pickling import Pickler
from croprl_league.runner.bots.functions.refusals import unsendable
from croprl_league.runner.bots.record import Bot
from croprl_league.runner.bots.usage.places import is_own
from croprl_league.runner.bots.usage.tracing import Trace
from croprl_league.runner.guest.loading import ENTRY

PICKLE = "function.pickle"
_MAIN = '''"""Plays the function in {pickle}."""

import os
import pickle
import sys

{imports}
if sys.version_info[:2] != {python}:
    raise RuntimeError("This bot was made of a function under Python {python[0]}.{python[1]}, and runs only there")


class Reader(pickle.Unpickler):
    folder, sets = os.path.dirname(sys._getframe().f_code.co_filename), dict()

    def persistent_load(self, key):
        if key[0] == "path":
            return key[2](os.path.normpath(os.path.join(self.folder, key[1].decode())))
        return self.sets.setdefault(key[1], key[2](key[3]))


with open(os.path.join(Reader.folder, "{pickle}"), "rb") as file:
    function = Reader(file).load()


def agent({arguments}):
    return function({arguments})
'''


def function_name(function: Any) -> str:
    while isinstance(function, functools.partial):
        function = function.func
    owner = type(function.__self__).__name__ if isinstance(function, types.MethodType) else None
    return str(owner or getattr(function, "__name__", type(function).__name__)).strip("<>")


def function_bot(function: Callable[..., Any]) -> Bot:
    name = function_name(function)
    arguments, (pickler, notes) = _arguments(function, name), _pickled(function, name)
    if pickler.output.tell() > limits.BOT_BYTES:
        raise over_limit(f"{shown(name)}, with the values that it uses,", SIZE_LIMIT)
    imported = sorted(module for module in pickler.modules | {"cloudpickle"} if _is_importable(module))
    imports = "".join(f"import {module}\n" for module in imported)  # named here, they load once for all games
    main = _MAIN.format(pickle=PICKLE, imports=imports, python=sys.version_info[:2], arguments=arguments)

    trace = Trace(shown(name), [*pickler.homes, Path.cwd()])
    trace.start_from(imports.encode())
    for lines in pickler.lines.values():
        for source in _definitions(lines):
            trace.start_from(source.encode())
    for path in sorted(pickler.paths):
        trace.name(path)
    contents = trace.contents()
    contents.notes += notes
    excerpts = {file: _excerpt(lines).encode(errors="replace") for file, lines in pickler.lines.items() if lines}
    contents.files = excerpts | contents.files | {ENTRY: main.encode(), PICKLE: pickler.output.getvalue()}
    return contents.as_bot(name)


def _arguments(function: Any, name: str) -> str:
    if isinstance(function, type):
        raise InputError(f"{shown(name)} is a class. Give an object of it: {shown(name)}()")
    arguments = ("obs", "config")[: Agent(function).arguments]
    try:
        with contextlib.suppress(ValueError):  # written in C
            inspect.signature(function).bind(*arguments)
    except TypeError as error:
        raise InputError(f"{shown(name)} is not a function of (obs) or (obs, config): {shown(error)}.") from None
    return ", ".join(arguments)


def _pickled(function: Any, name: str) -> tuple[Pickler, list[str]]:
    """The author's own modules go as they are now, with any value changed since. Failing that, they go as files."""
    try:
        with _own_modules_by_value():
            (pickler := Pickler()).dump(function)
        return pickler, []
    except Exception:  # an object's own __reduce__ may raise anything
        try:
            (pickler := Pickler()).dump(function)
        except Exception as error:
            raise unsendable(function, name, error) from None
    return pickler, [
        "Its modules hold something that can't be sent, so it uses their files, not values set since import."
    ]


@contextlib.contextmanager
def _own_modules_by_value() -> Iterator[None]:
    registered = cloudpickle.list_registry_pickle_by_value()
    own = [
        module
        for name, module in list(sys.modules.items())
        if type(module) is types.ModuleType and module.__name__ == name and name not in registered
        if isinstance(file := vars(module).get("__file__"), str) and file.endswith(".py") and is_own(name, file)
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def _is_importable(name: str) -> bool:
    is_plain = all(part.isidentifier() for part in name.split(".")) and name not in ("__main__", "builtins")
    return is_plain and getattr(sys.modules.get(name), "__spec__", None) is not None


def _excerpt(lines: dict[int, str]) -> str:
    return "".join(lines.get(number, "\n") for number in range(1, max(lines) + 1))


def _definitions(lines: dict[int, str]) -> Iterator[str]:
    """Each run of lines, as source of its own."""
    for first in (number for number in sorted(lines) if number - 1 not in lines):
        last = first
        while last + 1 in lines:
            last += 1
        yield textwrap.dedent("".join(lines[number] for number in range(first, last + 1)))
