"""Carries what Python and numba compiled from a bot's files to its later processes. None is from a real game."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any

import msgpack

from croprl_league.runner import limits

_CACHE = "__pycache__"
_SIGNATURES = os.path.join(_CACHE, "signatures.pickle")


def pack(folder: str) -> bytes:
    """All that is in the folder's caches, as far as there is room."""
    if signatures := {name: function.signatures for name, function in _cached_functions(folder)}:
        import pickle

        with contextlib.suppress(Exception):  # then each game loads the functions for itself
            _write(os.path.join(folder, _SIGNATURES), pickle.dumps(signatures))
    files, room = {}, limits.COMPILED_BYTES - 8
    for parent, _, names in os.walk(folder):
        for name in names if os.path.basename(parent) == _CACHE else ():
            path = os.path.join(parent, name)
            if (size := os.path.getsize(path) + len(os.fsencode(path)) + 16) <= room:
                room -= size
                with open(path, "rb") as file:
                    files[os.path.relpath(path, folder)] = file.read()
    return bytes(msgpack.packb(files))


def unpack(packed: bytes, folder: str) -> None:
    with contextlib.suppress(Exception):  # the bot's own process packed it, and only the bot loses by a bad one
        for name, content in msgpack.unpackb(packed).items():
            path = os.path.normpath(os.path.join(folder, name))
            if path.startswith(folder + os.sep) and os.path.basename(os.path.dirname(path)) == _CACHE:
                _write(path, content)


def load_functions(folder: str) -> None:
    """Have numba read its cache now. This unpickles the bot's data, so it runs only where the bot's code does."""
    if os.path.exists(path := os.path.join(folder, _SIGNATURES)):
        import pickle

        with contextlib.suppress(Exception), open(path, "rb") as file:
            signatures = pickle.load(file)
            for name, function in _cached_functions(folder):
                for signature in signatures.get(name, ()):
                    function.compile(signature)


def _cached_functions(folder: str) -> Iterator[tuple[str, Any]]:
    numba = sys.modules.get("numba")
    for module_name, module in list(sys.modules.items()) if numba else ():
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(folder):
            for name, value in list(vars(module).items()):
                if numba and isinstance(value, numba.core.dispatcher.Dispatcher) and value.stats.cache_path:
                    yield f"{module_name}.{name}", value


def _write(path: str, content: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(content)
