"""Waits for pipes. Not with `selectors`, whose wrapping is a noticeable part of a light step."""

import select
import threading
from typing import Any

READABLE = 1  # POLLIN


def new_poll(turn: "threading.Lock | None" = None) -> Any:
    """Where games take turns in one process, this one gives up its `turn` while it waits."""
    poll = getattr(select, "poll", _SelectAsPoll)()
    return _YieldingPoll(poll, turn) if turn else poll


class _YieldingPoll:
    def __init__(self, poll: Any, turn: threading.Lock) -> None:
        self._poll, self._turn, self.register, self.unregister = poll, turn, poll.register, poll.unregister

    def poll(self, milliseconds: float) -> Any:
        if milliseconds:
            self._turn.release()
            try:
                self._poll.poll(milliseconds)
            finally:
                self._turn.acquire()
        return self._poll.poll(0)  # more may have come while it waited for its turn


class _SelectAsPoll(set[int]):
    """For Windows."""

    def register(self, descriptor: int, _: int) -> None:
        self.add(descriptor)

    def unregister(self, descriptor: int) -> None:
        self.remove(descriptor)

    def poll(self, milliseconds: float) -> list[tuple[int, int]]:
        return [(ready, READABLE) for ready in select.select(self, [], [], milliseconds / 1000)[0]] if self else []
