"""Lets `multiprocessing` work without /dev/shm, which bots would share if they have no namespaces."""

import _multiprocessing
import ctypes
import mmap
from typing import Any

from croprl_league.runner.guest.sandbox.kernel import call

_Named: Any = _multiprocessing.SemLock
_kept: list[Any] = []  # libc can't close a semaphore that it didn't open


class _Unnamed(_Named):
    """Shared with forked children, and so of no use to the `spawn` and `forkserver` start methods."""

    def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
        memory = mmap.mmap(-1, mmap.PAGESIZE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        call("sem_init", address, 1, value)
        _kept.append((memory, lock := _Named._rebuild(address, kind, most, None)))
        return lock


def keep_in_memory() -> None:
    vars(_multiprocessing)["SemLock"] = _Unnamed
