"""Watches what a bot uses: time that it is to blame for, scratch space, threads and memory."""

import contextlib
import os
import time
from collections.abc import Iterator
from functools import cached_property

import psutil

from croprl_league.runner import limits

TICK = 0.025  # seconds between looks at a bot that is still thinking


class Meter:
    """A step costs the time that the bot spent computing or sleeping, and not the time that it waited for a core.

    On an idle machine that is the wall-clock time that Kaggle counts. On a busy one, it is no more than that.
    """

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self.observed = 0.0  # seconds of this step that the runner has seen for itself
        self._began = 0.0  # no earlier than the step did
        self._last: tuple[float, float] | None = None  # wall-clock and CPU time at the last look

    @cached_property
    def _process(self) -> psutil.Process:
        return psutil.Process(self._pid)

    def look(self) -> float:
        """The seconds used since the last look in this step."""
        try:
            asleep = self._process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) or os.name == "nt"
            now = time.monotonic(), sum(self._process.cpu_times()[:2])
        except psutil.Error:
            return 0.0
        if not self._last:
            self._began = now[0] - TICK
        last, self._last = self._last or now, now
        wall, cpu = now[0] - last[0], now[1] - last[1]
        # Capped, because a long gap means that the whole machine was stalled or suspended.
        used = min(wall, 4 * TICK) if asleep and not cpu else cpu
        return min(used, now[0] - self._began - self.observed)  # threads on several cores still take only wall time

    def settle(self, claimed: float) -> float:
        """End the step. The bot's own figure is believed as far as the gaps between looks allow."""
        observed, self.observed, self._last = self.observed, 0.0, None
        if not observed:
            return claimed if 0 <= claimed < 2 * TICK else 2 * TICK
        return max(0.9 * observed - TICK, min(1.05 * observed + 2 * TICK, claimed), 0.0)

    def excess(self, scratch: str) -> str | None:
        """The limit that a confined bot has passed, of those that the kernel can't hold it to."""
        sizes: dict[int, int] = {}
        try:
            if self._process.num_threads() > limits.THREADS:
                return f"It started over {limits.THREADS} threads."
            for status in self._scratch_files(scratch):
                sizes[status.st_ino] = status.st_size
                if len(sizes) > limits.SCRATCH_FILES:
                    return f"It put over {limits.SCRATCH_FILES:,} files in its scratch folder."
        except (FileNotFoundError, ProcessLookupError, psutil.Error):
            return None  # it has just ended
        except OSError:
            return "It made a folder in its scratch folder that can't be measured." if sizes else None
        if sum(sizes.values()) > limits.SCRATCH_BYTES:
            return f"It put over {limits.SCRATCH_BYTES // limits.MEGABYTE} MB in its scratch folder."
        return None

    def peak_memory(self) -> int:
        """In bytes, with Python and its libraries. Only Linux keeps the peak; elsewhere it is the present size."""
        with contextlib.suppress(OSError, StopIteration), open(f"/proc/{self._pid}/status") as status:
            return 1024 * int(next(line for line in status if line.startswith("VmHWM")).split()[1])
        with contextlib.suppress(psutil.Error):
            return int(self._process.memory_info().rss)
        return 0

    def _scratch_files(self, scratch: str) -> Iterator[os.stat_result]:
        for entry in os.scandir(f"/proc/{self._pid}/fd"):  # files that are deleted, but still open
            with contextlib.suppress(OSError):
                if (status := entry.stat()).st_nlink == 0:
                    yield status
        folders = [scratch]
        while folders:
            with contextlib.suppress(FileNotFoundError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    with contextlib.suppress(FileNotFoundError):
                        yield entry.stat(follow_symlinks=False)
                        folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
