"""Explains the sandbox's refusals in the bot's log, even those that the bot catches. It enforces nothing."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from croprl_league.runner.guest.sandbox import kernel
from croprl_league.runner.guest.wire import REFUSAL

_MOST = 20
_NETWORK = ("socket.getaddrinfo", "socket.gethostbyname", "socket.__new__")
_SIGNALS = ("os.kill", "os.killpg")
_READS = ("open", "os.listdir", "os.scandir")
_WRITES = ("os.remove", "os.rmdir", "os.rename", "os.truncate")
_EVENTS = frozenset((*_NETWORK, *_SIGNALS, *_READS, *_WRITES, "subprocess.Popen"))
_SYSTEM = ("/dev", "/etc", "/proc", "/run", "/sys", "/usr", "/var")  # libraries look here, and do without
_LESSER = "This machine forbids user namespaces, so"


def within(path: str, folders: Iterable[str]) -> bool:
    return any(path == folder or path.startswith(folder + "/") for folder in folders)


def explain_refusals(readable: Sequence[str], writable: Sequence[str], namespaces: bool) -> None:
    told: set[str] = set()
    can_signal = namespaces or kernel.landlock_version() >= kernel.SCOPES_SINCE

    def reason(event: str, arguments: tuple[Any, ...]) -> str | None:
        if event in _NETWORK:
            local = event == "socket.__new__" and arguments[1] in (-1, 0, 1) and arguments[2] != -1  # as in asyncio
            return None if local else f"{event}: a confined bot has no network"
        if event in _SIGNALS:
            return None if can_signal else f"{event}. {_LESSER} before Linux 6.12 a bot can't signal even its children"
        if not isinstance(arguments[0], str | bytes | os.PathLike):
            return None
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if event == "subprocess.Popen":
            stuck = not namespaces and os.path.isfile(path) and not os.access(path, os.X_OK)
            return (
                f"running {os.path.basename(path)}. {_LESSER} chmod does nothing: ship the program ready to run"
                if stuck
                else None
            )
        writes = event in _WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        return _about_writing(path) if writes else _about_reading(path)

    def _about_writing(path: str) -> str | None:
        if within(path, writable) or path.startswith(("/dev/null", "/dev/std", "/dev/fd/")):
            return None
        if not namespaces and within(path, ("/tmp", "/dev/shm")):
            return f"writing {path}. {_LESSER} a bot has no /tmp of its own: use tempfile.gettempdir()"
        return f"writing {path}: a confined bot may write only beside its own files and in tempfile.gettempdir()"

    def _about_reading(path: str) -> str | None:
        if within(path, (writable[0], *readable, *_SYSTEM)) or "/." in path or "__pycache__" in path:
            return None
        # With namespaces, what is outside is simply not there.
        outside = not os.path.exists(os.path.dirname(path)) if namespaces else os.path.exists(path)
        if outside and (namespaces or not within(os.path.realpath(path), (*writable, *readable))):
            return f"reading {path}: a confined bot sees only its own files, Python and installed packages"
        return None

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and len(told) < _MOST and (why := reason(event, arguments)) and why not in told:
            told.add(why)
            print(f"{REFUSAL}{why}.", file=sys.stderr)

    sys.addaudithook(watch)
