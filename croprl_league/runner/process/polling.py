"""Waits for pipes. Not with `selectors`, whose wrapping is a noticeable part of a light step."""

import select
from typing import Any

READABLE = 1  # POLLIN


def new_poll() -> Any:
    return getattr(select, "poll", _SelectAsPoll)()


class _SelectAsPoll(set[int]):
    """For Windows."""

    def register(self, descriptor: int, _: int) -> None:
        self.add(descriptor)

    def unregister(self, descriptor: int) -> None:
        self.remove(descriptor)

    def poll(self, milliseconds: float) -> list[tuple[int, int]]:
        return [(ready, READABLE) for ready in select.select(self, [], [], milliseconds / 1000)[0]] if self else []
