"""Confines the fork server, and each bot further: Landlock for files, seccomp for system calls, rlimits for size.

The server is confined too because bots choose which libraries it imports, and an import can read or run anything.
"""

import ctypes
import os
import resource
import sys

from landlock import FSAccess, Ruleset
from landlock.plumbing import PathBeneathAttr, get_add_rule

from croprl_league.runner import limits

_SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /etc/ld.so.cache /etc/localtime
    /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu"""

_SET_SECCOMP, _FILTER_MODE = 22, 2  # of prctl
_INSTRUCTION_BYTES = 8
_PATH_BENEATH = 1  # Landlock's kind of rule


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Confinement:
    def __init__(self, workspace: str, numba_cache: str, libraries: list[str], filters: tuple[bytes, bytes]) -> None:
        """Confine this process as the fork server. `filters` are seccomp programs: its own, and a bot's."""
        python = [os.path.dirname(os.__file__), os.path.join(sys.base_prefix, "lib")]
        found = sorted({os.path.realpath(path) for path in (*_SYSTEM.split(), *python, *libraries, numba_cache)})
        found = [path for path in found if os.path.exists(path)]
        self.readable = [path for path in found if not any(path.startswith(other + "/") for other in found)]
        read_folder = FSAccess.READ_FILE | FSAccess.READ_DIR
        grants = [(path, read_folder if os.path.isdir(path) else FSAccess.READ_FILE) for path in self.readable]
        grants.append((os.devnull, FSAccess.READ_FILE | FSAccess.WRITE_FILE))
        self._common_rules = [_rule(path, access) for path, access in grants]  # opened once, for every bot
        self._everything, self._read = FSAccess.all(), read_folder
        special = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.MAKE_FIFO | FSAccess.MAKE_SYM
        self._write = self._everything & ~(special | FSAccess.EXECUTE)
        self._prctl = ctypes.CDLL(None).prctl
        own_calls, self._bot_calls = (_Program(len(code) // _INSTRUCTION_BYTES, code) for code in filters)
        self._own_size = os.open("/proc/self/statm", os.O_RDONLY)  # unreachable once confined
        self._address_space = 0

        sys.path[:] = [path for path in sys.path if self.covers(os.path.realpath(path))]
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        self._restrict_files([(workspace, self._write), (numba_cache, self._write)])
        self._restrict_calls(own_calls)
        self.measure()

    def covers(self, path: str) -> bool:
        return any(path == root or path.startswith(root + "/") for root in self.readable)

    def measure(self) -> None:
        """Note the server's size, so that the libraries that it has loaded don't count against a bot."""
        self._address_space = int(os.pread(self._own_size, 100, 0).split()[0]) * resource.getpagesize()

    def confine_bot(self, folder: str, writable: str) -> None:
        os.close(self._own_size)
        self._restrict_files([(folder, self._read), (writable, self._write)])
        for rule in self._common_rules:
            os.close(rule.parent_fd)
        for kind, most in (
            (resource.RLIMIT_AS, self._address_space + limits.MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, limits.SCRATCH_BYTES),
            (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        ):
            ceiling = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if ceiling == resource.RLIM_INFINITY else min(most, ceiling),) * 2)
        self._restrict_calls(self._bot_calls)

    def _restrict_calls(self, program: _Program) -> None:
        if self._prctl(_SET_SECCOMP, ctypes.c_ulong(_FILTER_MODE), ctypes.byref(program)):
            raise OSError("The kernel refused the seccomp filter.")

    def _restrict_files(self, grants: list[tuple[str, FSAccess]]) -> None:
        ctypes.set_errno(0)  # the landlock package judges a call by errno alone
        rules, own_rules = Ruleset(self._everything), [_rule(path, access) for path, access in grants]
        for rule in self._common_rules + own_rules:
            get_add_rule()(rules._fd, _PATH_BENEATH, rule, 0)
        rules.apply()
        for descriptor in rules._fd, *(rule.parent_fd for rule in own_rules):
            os.close(descriptor)


def _rule(path: str, access: FSAccess) -> PathBeneathAttr:
    return PathBeneathAttr(access, os.open(path, os.O_PATH))
