"""Uploads on their way in. An archive is unpacked in memory, so only a few are at once, and teams take turns."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from croprl_league.hosting.errors import OverQuota

_FOR_EACH_TEAM, _UNPACKED_AT_ONCE = 3, 2


class UploadQueue:
    def __init__(self) -> None:
        self._lock, self._unpacking = threading.Lock(), threading.Semaphore(_UNPACKED_AT_ONCE)
        self._open = Counter[int]()  # by team
        self._turns = defaultdict[int, threading.Lock](threading.Lock)

    def is_busy(self) -> bool:
        with self._lock:
            return any(self._open.values())

    @contextmanager
    def place(self, team: int) -> Iterator[None]:
        """Held from an upload's headers until its reply."""
        with self._lock:
            if self._open[team] >= _FOR_EACH_TEAM:
                raise OverQuota(f"Your team has {_FOR_EACH_TEAM} uploads under way. Send this one when they are done.")
            self._open[team] += 1
        try:
            yield
        finally:
            with self._lock:
                self._open[team] -= 1

    @contextmanager
    def turn(self, team: int) -> Iterator[None]:
        """Held while it is unpacked and stored."""
        with self._lock:
            own = self._turns[team]
        with own, self._unpacking:
            yield
