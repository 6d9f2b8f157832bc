"""The limits that the kernel can't hold a confined bot to, because they cover all of its processes together."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import psutil

from croprl_league.runner import limits
from croprl_league.runner.process.usage.metering import Members


class Usage(NamedTuple):
    """What a cell holds before its bot has run, which doesn't count against the bot."""

    memory: int = 0
    disk: int = 0
    files: int = 0


def crowd_excess(members: Members, given: Usage) -> str | None:
    if sum(member.threads for member in members.values()) > limits.THREADS + 1:  # one is the cell's own
        return f"It started over {limits.THREADS} threads and processes."
    most = limits.MEMORY_BYTES + given.memory
    if sum(member.memory for member in members.values()) > most and _unshared_memory(members) > most:
        return f"Its processes used over {limits.MEMORY_BYTES // limits.MEGABYTE:,} MB of memory together."
    return None


def disk_excess(scratch: str, pids: Iterable[int], given: Usage) -> str | None:
    """Only without namespaces: with them, the bot writes to a tmpfs of capped size."""
    try:
        used = disk_usage(scratch, pids, given.files + limits.SCRATCH_FILES)
    except OSError:
        return "It made a folder that can't be measured."
    if used.files > given.files + limits.SCRATCH_FILES:
        return f"It made over {limits.SCRATCH_FILES:,} files."
    if used.disk > given.disk + limits.SCRATCH_BYTES:
        return f"It wrote over {limits.SCRATCH_BYTES // limits.MEGABYTE} MB."
    return None


def disk_usage(scratch: str, pids: Iterable[int] = (), most_files: float = float("inf")) -> Usage:
    sizes: dict[int, int] = {}
    for count, status in enumerate(_files(scratch, pids), start=1):
        sizes[status.st_ino] = status.st_size
        if count > most_files:
            return Usage(files=count)
    return Usage(disk=sum(sizes.values()), files=len(sizes))


def peak_memory(pid: int, members: Members) -> int:
    """In bytes, with Python and its libraries. Only Linux keeps a process's peak; the rest is the present size."""
    peak = 0
    with contextlib.suppress(OSError, StopIteration), open(f"/proc/{pid}/status") as status:
        peak = 1024 * int(next(line for line in status if line.startswith("VmHWM")).split()[1])
    return max(peak, _unshared_memory(members))


def _unshared_memory(members: Members) -> int:
    """With each page that forks share counted once. It is slow to read."""
    total = 0
    for pid, member in members.items():
        try:
            total += getattr(psutil.Process(pid).memory_full_info(), "pss", member.memory)
        except psutil.AccessDenied:
            total += member.memory
        except psutil.Error:
            pass
    return total


def _files(scratch: str, pids: Iterable[int]) -> Iterator[os.stat_result]:
    for pid in pids:  # files that are deleted, but still open
        with contextlib.suppress(OSError), os.scandir(f"/proc/{pid}/fd") as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    if (status := entry.stat()).st_nlink == 0:
                        yield status
    folders = [scratch]
    while folders:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with contextlib.suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                    folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
