"""Loads a bot as Kaggle does, and describes what goes wrong."""

import marshal
import os
import sys
import traceback
import types
from importlib.machinery import SourceFileLoader
from typing import Any

from croprl_league.agents import Agent, LoadError, agent_in
from croprl_league.runner import limits
from croprl_league.runner.guest.seeding import seed_generators
from croprl_league.structs import Struct

ENTRY = "main.py"
_CACHED_ENTRY = f"__pycache__/main.{sys.implementation.cache_tag}.pyc"
_PYC_HEADER_BYTES = 16


def load_file(path: str, entropy: int) -> Agent:
    """Load a bot's own file in this process, seeded as a game's process is by `match.bot_entropy`."""
    seed_generators(entropy)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    namespace = main_module(path)
    exec(code, namespace)
    return agent_in(namespace)


def main_module(path: str) -> dict[str, Any]:
    """The globals in which a bot's file runs. Modules beside it can be imported from now on."""
    module = sys.modules["main"] = types.ModuleType("main")
    module.__file__ = path
    sys.path.append(os.path.dirname(path))
    return vars(module)


def load_folder(folder: str) -> Agent:
    namespace = main_module(os.path.join(folder, ENTRY))
    exec(_entry_code(folder), namespace)
    return agent_in(namespace)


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
