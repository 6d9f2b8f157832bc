"""What a long job says on standard error while it works, in a terminal or a notebook."""

import math
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_BAR = "{desc} {bar:40} {n:,}/{total:,} [{elapsed}, {remaining} left]"


def note(lines: Iterable[str]) -> None:
    from tqdm import tqdm  # --help and light commands import this file

    for line in lines:
        (tqdm.write if _watched() else print)(f"Note: {line}", file=sys.stderr)


def with_progress(items: Iterable[Item], total: int, done: int = 0, label: str = "Games") -> Iterator[Item]:
    """A bar that leaves one line behind. Into a file or a pipe, it writes only that line."""
    from tqdm import tqdm

    pace = 0.25 if _watched() else math.inf
    with tqdm(desc=label, total=total, initial=done, bar_format=_BAR, mininterval=pace, delay=min(pace, 1e9)) as bar:
        for item in items:
            bar.total = max(bar.total, bar.n + 1)  # it may be an estimate
            bar.update()
            yield item
        bar.total, bar.delay = bar.n, 0  # a comparison stops when it knows enough


def _watched() -> bool:
    return sys.stderr.isatty() or "ipykernel" in sys.modules
