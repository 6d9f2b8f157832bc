"""All of one bot's processes: what they use, and how to pause and end them."""

import contextlib
import os
import signal
import time
from typing import NamedTuple

import psutil

_RUNNABLE = ([b"R"], [b"D"])
_LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")  # a kernel can be built without


class Member(NamedTuple):
    cpu: float  # seconds
    reaped_cpu: float  # of the children that it has waited for
    threads: int
    runnable: int  # threads that are computing, or wait only for a core or the disk
    memory: int  # resident bytes, shared ones included


class ProcessTree:
    """A process and its descendants, on any system."""

    def __init__(self, root: int) -> None:
        self.root: int = root

    def members(self) -> dict[int, Member]:
        found = {}
        for process in self._processes():
            with contextlib.suppress(psutil.Error), process.oneshot():
                times, memory = process.cpu_times(), process.memory_info().rss
                runnable = process.status() == psutil.STATUS_RUNNING and os.name != "nt"  # there, it always is
                found[process.pid] = Member(sum(times[:2]), sum(times[2:4]), process.num_threads(), runnable, memory)
        return found

    def pause(self) -> None:
        self._each("suspend")

    def resume(self) -> None:
        self._each("resume")

    def kill(self) -> None:
        self._each("kill")

    def yield_cores(self, niceness: int) -> None:
        """Take a priority this far below the runner's."""
        for process in self._processes():
            with contextlib.suppress(psutil.Error, OSError):
                process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", None) or os.nice(0) + niceness)

    def _processes(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self.root)
            return [root, *root.children(recursive=True)]
        return []

    def _each(self, action: str) -> None:
        for process in self._processes():
            with contextlib.suppress(psutil.Error):
                getattr(process, action)()


class ProcessGroup(ProcessTree):
    """A cell on Linux. Its root adopts orphans and leads a process group, so one signal reaches every member."""

    def members(self) -> dict[int, Member]:
        found, pids = {}, [self.root]
        while pids:
            pid = pids.pop()
            with contextlib.suppress(OSError, IndexError):  # it has just ended
                found[pid], children = _member(pid)
                pids += children
        return found

    def pause(self) -> None:
        self._signal(-self.root, signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(-self.root, signal.SIGCONT)

    def kill(self) -> None:
        """All but the root. They are paused first, so that none can start another."""
        self.pause()
        found = _children(self.root, self.root)
        for pid in found:
            found += [child for thread in _threads(pid) for child in _children(pid, thread)]
        for pid in found:
            self._signal(pid, signal.SIGKILL)
        self._signal(self.root, signal.SIGCONT)

    def kill_with_root(self) -> None:
        self.kill()
        self._signal(-self.root, signal.SIGKILL)

    def yield_cores(self, niceness: int) -> None:
        for pid in self.members().keys() - {self.root}:
            for thread in _threads(pid):  # on Linux each has a priority of its own
                with contextlib.suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, thread, os.nice(0) + niceness)

    def _signal(self, target: int, number: int) -> None:
        try:  # noqa: SIM105 - this runs at every step
            os.kill(target, number)
        except OSError:
            pass


def _member(pid: int) -> tuple[Member, list[int]]:
    """And its children. psutil would take ten times as long, and sees only the main thread's state."""
    clock = ~pid << 3 | 2  # as clock_getcpuclockid makes it
    before, fields = time.clock_gettime(clock), _stat(f"/proc/{pid}/stat")
    count, runnable, children = int(fields[17]), 0, list[int]()
    for thread in _threads(pid) if count > 1 else (pid,):
        children += _children(pid, thread)
        runnable += (_stat(f"/proc/{pid}/task/{thread}/stat") if count > 1 else fields)[:1] in _RUNNABLE
    cpu = time.clock_gettime(clock)
    reaped = (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")
    # Threads that hand work to each other may each be asleep when looked at, but then the clock has moved.
    return Member(cpu, reaped, count, runnable or cpu > before, int(fields[21]) * os.sysconf("SC_PAGE_SIZE")), children


def _threads(pid: int) -> list[int]:
    try:
        return [int(thread) for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


def _children(pid: int, thread: int) -> list[int]:
    if _LISTS_CHILDREN:
        return [int(child) for child in _read(f"/proc/{pid}/task/{thread}/children").split()]
    with contextlib.suppress(psutil.Error):
        return [child.pid for child in psutil.Process(pid).children()] if thread == pid else []
    return []


def _stat(path: str) -> list[bytes]:
    """The fields after the name, which may hold anything."""
    return _read(path).rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    """Nothing, if the process has ended. A file object would double the cost of a look."""
    data, descriptor = b"", -1
    try:
        descriptor = os.open(path, os.O_RDONLY)
        while len(block := os.read(descriptor, 4096)) > 4000:  # /proc gives a page at a time, in whole numbers
            data += block
        return data + block
    except (FileNotFoundError, ProcessLookupError):
        return b""
    finally:
        if descriptor >= 0:
            os.close(descriptor)
