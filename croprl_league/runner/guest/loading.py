"""Loads a bot as Kaggle does, and describes what goes wrong."""

import marshal
import os
import sys
import traceback
import types
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from typing import Any

from croprl_league.runner import limits
from croprl_league.structs import Struct

ENTRY = "main.py"
_CACHED_ENTRY = f"__pycache__/main.{sys.implementation.cache_tag}.pyc"
_PYC_HEADER_BYTES = 16


class LoadError(Exception):
    pass


class Agent:
    """The file's last callable, given as many of (observation, configuration) as it takes."""

    def __init__(self, folder: str) -> None:
        module = sys.modules["main"] = types.ModuleType("main")
        module.__file__ = os.path.join(folder, ENTRY)
        sys.path.append(folder)
        exec(_entry_code(folder), vars(module))
        callables = [name for name, value in vars(module).items() if callable(value) and not name.startswith("__")]
        if not callables:
            raise LoadError("It defines no function. A bot ends with one, as in: def agent(obs, config): ...")
        self.name = callables[-1]
        self.call: Callable[..., Any] = vars(module)[self.name]
        code = getattr(self.call, "__code__", None)
        self.arguments = min(2, code.co_argcount) if code else 2

        self.warning = ""
        kind = "class" if isinstance(self.call, type) else "helper"
        if "agent" in callables and self.call is not module.agent:
            self.warning = (
                f"The {kind} '{self.name}' is defined below 'agent'. As in Kaggle, the last callable in the file is "
                f"the bot, so '{self.name}' is run instead. Move 'agent' to the end."
            )
        is_function = isinstance(self.call, types.FunctionType)
        if kind == "class" or (is_function and code and code.co_argcount - len(self.call.__defaults__ or ()) > 2):
            raise LoadError(self.warning or f"Its last callable, '{self.name}', is not a function of (obs, config).")


def _entry_code(folder: str) -> Any:
    """The survey's bytecode, read without the import system, whose code each fork would have to copy."""
    try:
        cached = os.open(f"{folder}/{_CACHED_ENTRY}", os.O_RDONLY | getattr(os, "O_BINARY", 0))
    except FileNotFoundError:  # it didn't compile, and this will say why
        return SourceFileLoader("main", os.path.join(folder, ENTRY)).get_code("main")
    data = os.read(cached, os.fstat(cached).st_size)
    os.close(cached)
    return marshal.loads(data[_PYC_HEADER_BYTES:])


def describe(error: BaseException, folder: str, label: str) -> str:
    """Print the bot's part of the traceback to its log, and return one line with the place and the cause."""
    from croprl_league.errors import unknown  # difflib would weigh on every fork

    if isinstance(error, LoadError):
        return f"{label}: {error}"
    frames = error.__traceback__
    while frames and not frames.tb_frame.f_code.co_filename.startswith(folder):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, limit=-30)

    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(frames)]
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")[:500]
    if not places and "null bytes" in cause:
        cause = "It is not UTF-8 text; perhaps it is UTF-16. Save it as UTF-8"
    elif isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 1))
        cause = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, SystemExit):
        cause = f"It called sys.exit({'' if error.code is None else repr(error.code)[:200]})"
    elif isinstance(error, ModuleNotFoundError):
        cause = f"{error}. Install it, or if it is yours: a bot with several files is a folder with main.py"
    elif isinstance(error, AttributeError) and isinstance(error.obj, Struct):
        cause = f"AttributeError: {unknown('key', error.name, map(str, error.obj))}"[:500]
    elif isinstance(error, MemoryError):
        cause = f"It ran out of memory. A confined bot may use {limits.MEMORY_BYTES // limits.MEGABYTE:,} MB"
    elif isinstance(error, EOFError):
        cause += ". A bot has no keyboard"
    own = [(os.path.relpath(file, folder), line) for file, line in places if file.startswith(folder)]
    return f"{place(*own[-1], label) if own else label}: {cause}{'' if cause.endswith(('.', '?')) else '.'}"


def place(file: str, line: int | str, label: str) -> str:
    return f"{label if file == ENTRY else file} line {line}"
