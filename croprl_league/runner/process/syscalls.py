"""The system calls that a confined bot may make. All others fail, those of future kernels included.

The runner compiles these filters and hands them over, because libseccomp in the fork server would slow every fork.
"""

import errno
import fcntl
import os
import socket
import tempfile
import termios
from functools import cache
from typing import Any

import pyseccomp as seccomp

# Landlock decides which paths these may touch.
_FILES = """read write readv writev pread64 pwrite64 preadv pwritev close close_range lseek dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync
    fdatasync flock umask fadvise64 sendfile"""
_MEMORY = "brk mmap munmap mremap mprotect madvise msync mincore membarrier get_mempolicy"
_THREADS = """clone futex set_robust_list set_tid_address rseq arch_prctl exit exit_group sched_yield
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu"""
_WAITING = """poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    nanosleep clock_nanosleep pause restart_syscall sendto recvfrom shutdown getsockname getpeername getsockopt"""
_OWN_SIGNALS = """rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    alarm setitimer getitimer"""
_FACTS = """clock_gettime clock_getres gettimeofday time times getrusage getrandom getpid gettid getppid getuid geteuid
    getgid getegid getgroups getpgrp uname sysinfo getrlimit"""
_FORK_SERVER = """recvmsg wait4 prctl prlimit64 landlock_create_ruleset landlock_add_rule
    landlock_restrict_self"""

# Landlock doesn't guard these. They do nothing and report success, so that copying to the scratch folder works.
_IGNORED = "chmod fchmod fchmodat utimensat"

_CLONE_THREAD = 0x10000
_ACCESS_MODE = 3


@cache
def for_fork_server() -> bytes:
    """Loaded once, and inherited by every bot."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in " ".join((_FILES, _MEMORY, _THREADS, _WAITING, _OWN_SIGNALS, _FACTS, _FORK_SERVER)).split():
        _add(rules, seccomp.ALLOW, name)
    for name in _IGNORED.split():
        _add(rules, seccomp.ERRNO(0), name)
    _add(rules, seccomp.ERRNO(errno.ENOTSUP), "listxattr")  # shutil.copy2 asks, and takes this for "none"
    _add(rules, seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags can't be filtered; libc falls back to clone
    for name, flags in ("open", 1), ("openat", 2):  # before Linux 6.2, Landlock lets a read-only open truncate
        for mask, value in (os.O_TRUNC, 0), (_ACCESS_MODE, os.O_WRONLY), (_ACCESS_MODE, os.O_RDWR):
            _add(rules, seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    # Not F_SETOWN, which has the kernel signal another process.
    for command in "DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK", "SETLKW":
        _add(rules, seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, f"F_{command}")))
    for request in termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD, termios.TCGETS:
        _add(rules, seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, request))
    # asyncio needs a pair of streams. Unlike datagram sockets, they can reach only each other.
    local, stream = (
        seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX),
        seccomp.Arg(1, seccomp.MASKED_EQ, 15, socket.SOCK_STREAM),
    )
    _add(rules, seccomp.ALLOW, "socketpair", local, stream)
    return _compiled(rules)


@cache
def for_bot() -> bytes:
    """Takes away what only the fork server needed: starting processes, and changing limits or the death signal."""
    rules, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    _add(rules, refuse, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, 0))
    _add(rules, refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))
    _add(rules, refuse, "prlimit64", seccomp.Arg(2, seccomp.NE, 0))
    _add(rules, refuse, "prctl")
    return _compiled(rules)


def _add(rules: Any, action: int, name: str, *conditions: Any) -> None:
    number = seccomp.resolve_syscall(seccomp.system_arch(), name)
    if number == -1 and name.startswith("landlock"):  # an older libseccomp; the numbers are the same everywhere
        number = 444 + ("create_ruleset", "add_rule", "restrict_self").index(name.removeprefix("landlock_"))
    if number >= 0:  # not every processor has every call
        rules.add_rule(action, number, *conditions)


def _compiled(rules: Any) -> bytes:
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
