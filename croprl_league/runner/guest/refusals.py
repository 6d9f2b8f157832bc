"""Explains the sandbox's refusals in the bot's log, even those that the bot catches. It enforces nothing."""

import os
import sys
from collections.abc import Callable
from typing import Any

_MOST = 20
_NETWORK = "a confined bot has no network"
_PROCESSES = "a confined bot can't start or signal processes, though it may use threads"
_FORBIDDEN = dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname", "socket.__new__"), _NETWORK)
_FORBIDDEN |= dict.fromkeys(("subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.exec"), _PROCESSES)
_FORBIDDEN |= dict.fromkeys(("os.posix_spawn", "os.kill", "os.killpg"), _PROCESSES)
_READS = ("open", "os.listdir", "os.scandir")
_WRITES = ("os.remove", "os.rmdir", "os.rename", "os.truncate")
_EVENTS = frozenset((*_FORBIDDEN, *_READS, *_WRITES))


def explain_refusals(is_library: Callable[[str], bool], folder: str, scratch: str) -> None:
    told: set[str] = set()

    def reason(event: str, arguments: tuple[Any, ...]) -> str | None:
        if event == "socket.__new__" and arguments[1] in (0, 1):  # a pair within the process, as asyncio makes
            return None
        if event in _FORBIDDEN:
            return f"{event}: {_FORBIDDEN[event]}"
        if not isinstance(arguments[0], str | bytes | os.PathLike):
            return None
        path = os.fsdecode(arguments[0])
        if not path.startswith(folder) or ".." in path:  # its own folder has no links, and resolving is slow
            path = os.path.realpath(path)
        if (path + "/").startswith(scratch + "/") or path == os.devnull:
            return None
        if event in _WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            return f"writing {path}: a confined bot may write only in tempfile.gettempdir()"
        if (path + "/").startswith(folder + "/") or is_library(path) or not os.path.exists(path):
            return None
        return f"reading {path}: a confined bot may read only its own files, Python and installed packages"

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and len(told) < _MOST and (why := reason(event, arguments)) and why not in told:
            told.add(why)
            print(f"[sandbox] Refused {why}. --no-sandbox lifts this for a bot that you trust.", file=sys.stderr)

    sys.addaudithook(watch)
