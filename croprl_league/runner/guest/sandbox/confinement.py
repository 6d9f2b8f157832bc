"""Confines the fork server, and each bot further: Landlock for files, seccomp for system calls, rlimits for size.

Where the kernel allows, namespaces come first. The server is confined too, because bots choose which libraries it
imports, and an import can read or run anything.
"""

import os
import resource
import sys
from collections.abc import Sequence

from croprl_league.runner import limits
from croprl_league.runner.guest.sandbox import kernel, namespaces, semaphores
from croprl_league.runner.guest.sandbox.refusals import explain_refusals, within

_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_STREAMS = {f"/dev/{name}": f"/proc/self/fd/{number}" for number, name in enumerate(("stdin", "stdout", "stderr"))}
_STREAMS["/dev/fd"] = "/proc/self/fd"
_MACHINE_FACTS = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat")


class Confinement:
    def __init__(
        self, workspace: str, cache: str, readable: list[str], filters: tuple[bytes, bytes], root: str | None
    ) -> None:
        """Confine this process as the fork server.

        `filters` are seccomp programs: its own, and a bot's. `root` is an empty folder, or None for no namespaces.
        """
        real = {path: os.path.realpath(path) for path in (*readable, *_DEVICES, cache) if os.path.exists(path)}
        found = set(real.values())
        self.readable = sorted(path for path in found if not within(path, found - {path}))
        self.namespaces, self._bot_calls, self._workspace = root is not None, filters[1], workspace
        self._links = {path: target for path, target in real.items() if path != target} | _STREAMS
        self._landlock = kernel.Landlock()
        self._grants: list[tuple[int, int]] = []  # opened once, for every game
        sys.path[:] = [path for path in sys.path if within(os.path.realpath(path), self.readable)]
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        kernel.prctl(kernel.NO_NEW_PRIVILEGES, 1)
        if root:
            namespaces.enter_as_server(root, self.readable, self._links, workspace, real[cache])
        else:
            self._grants = self._opened([*self.readable, *_MACHINE_FACTS], [])
            own = self._opened(["/proc"], [workspace, cache])
            self._landlock.restrict(self._grants + own)
            _close(own)
        kernel.restrict_calls(filters[0])

    def fork_cell(self) -> int:
        return namespaces.fork_cell() if self.namespaces else os.fork()

    def mount(self, snapshot: str) -> None:
        namespaces.enter_as_cell(os.path.relpath(snapshot, self._workspace), self.readable, self._links)

    def limit_cell(self, writable: Sequence[str]) -> None:
        """All that can be done once for all of a bot's games."""
        if self.namespaces:
            self._grants = self._opened(["/", os.devnull], writable)
            processes = 2 * limits.THREADS
        else:
            self._grants += self._opened([], writable)
            semaphores.keep_in_memory()
            # Here the kernel counts all of this user's threads, so this can only stop a runaway. The runner counts too.
            processes = int(_first_line("/proc/loadavg")[3].partition("/")[2]) + 32 * limits.THREADS
        libraries = int(_first_line("/proc/self/statm")[0]) * resource.getpagesize()
        for kind, most in (
            (resource.RLIMIT_AS, libraries + limits.MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, limits.SCRATCH_BYTES),
            (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
            (resource.RLIMIT_NPROC, processes),
        ):
            ceiling = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if ceiling == resource.RLIM_INFINITY else min(most, ceiling),) * 2)
        kernel.drop_capabilities(keep_reading=not self.namespaces)
        kernel.restrict_calls(self._bot_calls)
        if self.namespaces:
            self.lock()
        explain_refusals(self.readable, writable, self.namespaces)

    def lock(self) -> None:
        """Without namespaces, this is left to the process that runs the bot, which alone may read its /proc entry."""
        if self._grants:
            # It stays open: Landlock knows a folder by its inode, which /proc would drop and make anew.
            own_entry = [] if self.namespaces else self._opened(["/proc/self"], [])
            self._landlock.restrict(self._grants + own_entry)
            _close(self._grants)
            self._grants = []

    def _opened(self, readable: Sequence[str], writable: Sequence[str]) -> list[tuple[int, int]]:
        rights = {path: kernel.READ_FOLDER if os.path.isdir(path) else kernel.READ_FILE for path in readable}
        rights |= {os.devnull: kernel.WRITE_FILE} if os.devnull in rights else {}
        rights |= dict.fromkeys(writable, self._landlock.write_folder)
        return [(os.open(path, os.O_PATH), access) for path, access in rights.items()]


def _close(grants: list[tuple[int, int]]) -> None:
    for descriptor, _ in grants:
        os.close(descriptor)


def _first_line(path: str) -> list[str]:
    with open(path) as file:
        return file.readline().split()
