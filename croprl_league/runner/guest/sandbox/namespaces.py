"""Gives the fork server, and then each cell, a world of its own: files, processes and an empty network."""

import contextlib
import os
import re
import signal
import struct
from collections.abc import Sequence

from croprl_league.runner import limits
from croprl_league.runner.guest.sandbox.kernel import SET_DEATH_SIGNAL, call, prctl
from croprl_league.runner.guest.wire import KAGGLE_FOLDER

MOUNTS, USERS, PROCESSES, NETWORK = 0x20000, 0x10000000, 0x20000000, 0x40000000
WRITABLE = (KAGGLE_FOLDER, "/tmp", "/dev/shm")

_BOTS, _STORE = "/.bots", "/.store"  # where the server sees the workspace, and where a cell builds its writable folders
_READ_ONLY, _NO_DEVICES, _NO_PROGRAMS, _NO_ACCESS_TIMES = 1, 2 | 4, 8, 1024
_BIND, _RECURSIVE, _PRIVATE, _DETACH = 4096, 16384, 1 << 18, 2
_USER = 1000  # any but root, whose programs would start with capabilities
_RESERVED_PIDS = 300
_OWN_PID_MAX_SINCE = (6, 14)  # before this kernel, pid_max is the whole machine's


def enter_as_server(root: str, readable: Sequence[str], links: dict[str, str], workspace: str, cache: str) -> None:
    """Returns in a child, the first process of its namespace: when that ends, the kernel ends every bot."""
    _become_user(MOUNTS | PROCESSES | NETWORK, os.open("/proc", os.O_PATH))
    if server := os.fork():
        os.closerange(3, 2**16)
        os._exit(min(1, os.waitpid(server, 0)[1]))
    prctl(SET_DEATH_SIGNAL, signal.SIGKILL)
    call("mount", None, "/", None, _RECURSIVE | _PRIVATE, None)
    call("mount", "tmpfs", root, "tmpfs", _NO_DEVICES, "size=64m,mode=755")
    for folder in *WRITABLE, _STORE, _BOTS, "/proc":
        os.makedirs(root + folder)
    for path in readable:
        _bind(path, root + path)
        if path != cache:
            _make_read_only(root + path)
    _link(root, links)
    call("mount", workspace, root + _BOTS, None, _BIND, None)
    _make_read_only(root + _BOTS)
    call("mount", "proc", root + "/proc", "proc", _NO_DEVICES | _NO_PROGRAMS, None)
    os.chdir(root)
    call("pivot_root", ".", ".")
    call("umount2", ".", _DETACH)
    os.chdir("/tmp")


def fork_cell() -> int:
    """os.fork, with the child as the first process of a new namespace."""
    own = os.open("/proc/self/ns/pid", os.O_RDONLY)
    call("unshare", PROCESSES)
    if child := os.fork():
        call("setns", own, PROCESSES)
    os.close(own)
    return child


def enter_as_cell(snapshot: str, readable: Sequence[str], links: dict[str, str]) -> None:
    """`snapshot` is the bot's folder within the workspace. All that the bot writes goes to one tmpfs of capped size."""
    call("unshare", MOUNTS | NETWORK)
    _make_read_only("/")
    size = f"size={limits.SCRATCH_BYTES},nr_inodes={limits.SCRATCH_FILES}"
    call("mount", "tmpfs", _STORE, "tmpfs", _NO_DEVICES | _NO_ACCESS_TIMES, size)
    for name in "changes", "work", "tmp", "shm", "proc":
        os.mkdir(f"{_STORE}/{name}")
    layers = f"lowerdir={_BOTS}/{snapshot},upperdir={_STORE}/changes,workdir={_STORE}/work,userxattr"
    call("mount", "overlay", KAGGLE_FOLDER, "overlay", _NO_DEVICES | _NO_ACCESS_TIMES, layers)
    for path in readable:
        if path.startswith(("/tmp/", "/dev/shm/")):  # a virtual environment may be there
            _bind(path, _STORE + path.removeprefix("/dev"))
    _bind(f"{_STORE}/tmp", "/tmp")
    _bind(f"{_STORE}/shm", "/dev/shm")
    _link("", links)

    call("mount", "proc", f"{_STORE}/proc", "proc", _NO_DEVICES | _NO_PROGRAMS, None)
    call("mount", "proc", "/proc", "proc", _NO_DEVICES | _NO_PROGRAMS | _READ_ONLY, None)
    writable_proc = os.open(f"{_STORE}/proc", os.O_PATH)
    if tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) >= _OWN_PID_MAX_SINCE:
        with contextlib.suppress(OSError):  # RLIMIT_NPROC does the same, but not for root
            _write(writable_proc, "sys/kernel/pid_max", str(_RESERVED_PIDS + 2 * limits.THREADS))
    for hidden in _STORE, _BOTS:
        call("umount2", hidden, _DETACH)
    _become_user(0, writable_proc)  # a new user has no say over these mounts, and its own count of processes


def _become_user(other_namespaces: int, proc: int) -> None:
    user, group = os.geteuid(), os.getegid()
    call("unshare", USERS | other_namespaces)
    _write(proc, "self/setgroups", "deny")
    _write(proc, "self/uid_map", f"{_USER} {user} 1")
    _write(proc, "self/gid_map", f"{_USER} {group} 1")
    os.close(proc)


def _write(folder: int, name: str, text: str) -> None:
    with open(os.open(name, os.O_WRONLY, dir_fd=folder), "wb", buffering=0) as file:
        file.write(text.encode())


def _bind(source: str, target: str) -> None:
    os.makedirs(target if os.path.isdir(source) else os.path.dirname(target), exist_ok=True)
    if not os.path.exists(target):
        os.close(os.open(target, os.O_CREAT | os.O_WRONLY))
    call("mount", source, target, None, _BIND | _RECURSIVE, None)


def _link(root: str, links: dict[str, str]) -> None:
    for link, target in links.items():
        with contextlib.suppress(OSError):  # it is there already
            os.makedirs(root + os.path.dirname(link), exist_ok=True)
            os.symlink(target, root + link)


def _make_read_only(path: str) -> None:
    """mount_setattr, which reaches the mounts below it too."""
    call("syscall", 442, -100, path, 0x8000, struct.pack("4Q", _READ_ONLY, 0, 0, 0), 32)
