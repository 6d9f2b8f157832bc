"""Runs the first statements of a bot's file once, in its cell, for as long as that can change no game.

Each game then runs the rest. A statement must be left to the games if it draws luck, or makes something that a
fork would lose or share: a thread, a process, a pipe, a timer or shared memory.
"""

import ast
import contextlib
import os
import signal
import stat
import time
from types import CodeType
from typing import Any

from croprl_league.runner.guest.home import Home
from croprl_league.runner.guest.reuse import compiled
from croprl_league.runner.guest.reuse.luck import LuckWatch


def take_head_start(home: Home, before_line: int) -> dict[str, Any]:
    """The outcome says how far it is safe to go. If this went further to find out, it is `spoiled`."""
    program, seconds = home.program, 0.0
    with open(program.path, "rb") as file:
        statements = ast.parse(file.read(), program.path).body
    safe = [statement for statement in statements if (statement.end_lineno or 0) < before_line]
    with LuckWatch(home.generators) as luck:
        home.enter(0)
        ours, shared = _descriptors(), _shared_memory(home.folder)
        for index, statement in enumerate(safe):
            try:
                code, began = _compile(statements, index, index + 1, program.path), time.perf_counter()
                exec(code, program.namespace)
                took = time.perf_counter() - began
                spoiled = not _inert(statement) and (
                    luck.drawn() or _unforkable(ours) or _shared_memory(home.folder) != shared
                )
            except BaseException:  # each game will meet the error for itself
                spoiled = True
            if spoiled:
                return {"spoiled": True, "before_line": statement.lineno, "seconds": seconds}
            seconds += took
    program.code = _compile(statements, len(safe), len(statements), program.path)
    home.offsets = {descriptor: os.lseek(descriptor, 0, os.SEEK_CUR) for descriptor in _descriptors() - ours}
    began = time.perf_counter()
    compiled.load_functions(home.folder)
    return {"spoiled": False, "before_line": before_line, "seconds": seconds + time.perf_counter() - began}


def _compile(statements: list[ast.stmt], start: int, stop: int, path: str) -> CodeType:
    futures = [one for one in statements[:start] if isinstance(one, ast.ImportFrom) and one.module == "__future__"]
    rest = statements[start:stop]
    if start and rest and isinstance(rest[0], ast.Expr) and isinstance(rest[0].value, ast.Constant):
        rest = [ast.copy_location(ast.Pass(), rest[0]), *rest]  # else a string would become the docstring
    return compile(ast.Module([*futures, *rest], []), path, "exec", dont_inherit=True)


def _inert(statement: ast.stmt) -> bool:
    """Checking takes milliseconds beside a large library, and most statements only define a function."""
    if not isinstance(statement, ast.FunctionDef) or statement.decorator_list:
        return False
    return not any(isinstance(node, ast.Call) for node in ast.walk(statement.args))


def _unforkable(ours: set[int]) -> bool:
    with contextlib.suppress(ChildProcessError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    opened = [os.fstat(descriptor) for descriptor in _descriptors() - ours]
    return (
        len(os.listdir("/proc/self/task")) > 1
        or not all(stat.S_ISREG(status.st_mode) and status.st_nlink for status in opened)
        or any(signal.getitimer(timer)[0] for timer in (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF))
        or signal.getsignal(signal.SIGCHLD) != signal.SIG_DFL
    )


def _descriptors() -> set[int]:
    return {int(name) for name in os.listdir("/proc/self/fd") if os.path.lexists(f"/proc/self/fd/{name}")}


def _shared_memory(folder: str) -> int:
    """Counts mappings that a game could write to for the next, and the bot's machine code, whose luck is unseen."""
    with open("/proc/self/maps", "rb") as file:
        maps = file.read()
    own_code = sum(b" r-xp " in line for line in maps.splitlines() if os.fsencode(folder) in line)
    return maps.count(b" rw-s ") + own_code
