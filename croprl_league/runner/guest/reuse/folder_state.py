"""Puts a bot's writable folders back as they were before its first game."""

import os
import stat
import time
from collections.abc import Sequence

_SMALL = 2**16  # bytes: some files up to this size, such as a log, are kept so that they can be put back
_COARSE_CLOCK = 5  # CLOCK_REALTIME_COARSE, which stamps files


class FolderState:
    def __init__(self, folders: Sequence[str], libraries: Sequence[str]) -> None:
        self._entries: dict[str, os.stat_result] = {}
        self._listings: dict[str, set[str]] = {}
        self._contents: dict[str, bytes] = {}
        paths = list(folders)
        while paths:
            path = paths.pop()
            status = self._entries[path] = os.lstat(path)
            if stat.S_ISDIR(status.st_mode):
                self._listings[path] = set(os.listdir(path))
                paths += {os.path.join(path, name) for name in self._listings[path]}.difference(libraries)
            elif stat.S_ISREG(status.st_mode) and status.st_size <= _SMALL and len(self._contents) < 100:
                with open(path, "rb") as file:
                    self._contents[path] = file.read()
        self._let_the_clock_pass()

    def restore(self) -> bool:
        """False if the game has lost or changed something that is not kept."""
        try:
            changed = [path for path, was in self._entries.items() if os.lstat(path).st_ctime_ns != was.st_ctime_ns]
            if not all(map(self._put_back, changed)):
                return False
        except (OSError, RecursionError):
            return False
        if changed:
            self._let_the_clock_pass()
        return True

    def _put_back(self, path: str) -> bool:
        was, now = self._entries[path], os.lstat(path)
        if now.st_ino != was.st_ino or stat.S_IFMT(now.st_mode) != stat.S_IFMT(was.st_mode):
            return False
        if now.st_mode != was.st_mode:
            os.chmod(path, was.st_mode)
        if path in self._listings:
            for name in set(os.listdir(path)) - self._listings[path]:
                _remove(os.path.join(path, name))
        elif path in self._contents:
            with open(path, "wb") as file:
                file.write(self._contents[path])
        else:
            return False
        os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
        self._entries[path] = os.lstat(path)
        return True

    def _let_the_clock_pass(self) -> None:
        """A change within the same tick of the clock would leave the same stamp."""
        latest = max(status.st_ctime_ns for status in self._entries.values())
        while 0 <= latest - time.clock_gettime_ns(_COARSE_CLOCK) < 10**8:
            time.sleep(0.001)


def _remove(path: str) -> None:
    if stat.S_ISDIR(os.lstat(path).st_mode):
        for name in os.listdir(path):
            _remove(os.path.join(path, name))
        os.rmdir(path)
    else:
        os.unlink(path)
