"""Loads a bot as Kaggle does, and describes what goes wrong."""

import contextlib
import errno
import os
import sys
import traceback
import types

from croprl_league.agents import Agent, LoadError, agent_in
from croprl_league.runner import limits
from croprl_league.structs import Struct

ENTRY = "main.py"
_IF_YOURS = "If it is your own, send it with the bot: name it in a comment, as in # croprl: include NAME"


class Program:
    """A bot's file, compiled and not yet run. Modules beside it can be imported from now on."""

    def __init__(self, path: str) -> None:
        module = sys.modules["main"] = types.ModuleType("main")
        module.__file__ = self.path = path
        self.namespace = vars(module)
        sys.path.append(os.path.dirname(path))
        self.code: types.CodeType | None = None  # what is left to run
        with contextlib.suppress(Exception):  # `load` will say why
            self.code = self._compile()

    def load(self) -> Agent:
        exec(self.code or self._compile(), self.namespace)
        return agent_in(self.namespace)

    def _compile(self) -> types.CodeType:
        with open(self.path, "rb") as file:
            return compile(file.read(), self.path, "exec", dont_inherit=True)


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
        cause = f"{error}. It is not among the libraries installed here. {_IF_YOURS}"
    elif isinstance(error, FileNotFoundError):
        cause += f". {_IF_YOURS}"
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG):
        room = f"{limits.SCRATCH_BYTES // limits.MEGABYTE} MB and {limits.SCRATCH_FILES:,} files"
        cause += f". A confined bot may write {room}"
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
