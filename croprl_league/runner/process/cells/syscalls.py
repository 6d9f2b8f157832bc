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

from croprl_league.runner.guest.sandbox import kernel

# Landlock decides which paths these may touch.
_FILES = """read write readv writev pread64 pwrite64 preadv pwritev close close_range lseek dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync
    fdatasync flock umask fadvise64 sendfile copy_file_range splice link linkat symlink symlinkat mknod mknodat"""
_MEMORY = "brk mmap munmap mremap mprotect madvise msync mincore membarrier get_mempolicy"
_THREADS = """clone futex set_robust_list set_tid_address rseq arch_prctl exit exit_group sched_yield
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min getcpu"""
_PROGRAMS = "fork vfork execve execveat wait4 waitid prlimit64 setrlimit"
_WAITING = """poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    nanosleep clock_nanosleep pause restart_syscall sendto recvfrom shutdown getsockname getpeername getsockopt
    sendmsg recvmsg epoll_pwait2 signalfd4 timerfd_create timerfd_settime timerfd_gettime"""
_OWN_SIGNALS = """rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    alarm setitimer getitimer"""
_FACTS = """clock_gettime clock_getres gettimeofday time times getrusage getrandom getpid gettid getppid getuid geteuid
    getgid getegid getresuid getresgid getgroups getpgrp getpgid getsid getpriority capget uname sysinfo getrlimit"""
_CONFINING = "prctl capset setpgid setsid landlock_create_ruleset landlock_add_rule landlock_restrict_self"
_SIGNALS = "kill tkill tgkill"
_ATTRIBUTES = "chmod fchmod fchmodat utimensat"  # Landlock doesn't guard these
_UNSUPPORTED = "listxattr llistxattr flistxattr getxattr lgetxattr fgetxattr fsetxattr fallocate"

# Only with namespaces, where a bot can name no process, socket or writable file but its own.
_MOUNTING = "unshare setns mount umount2 mount_setattr"
_IN_OWN_WORLD = "truncate bind listen connect accept accept4 setsockopt pidfd_open"

# libseccomp may be older than these; their numbers are the same everywhere.
_NEWER = {"mount_setattr": 442, "landlock_create_ruleset": 444, "landlock_add_rule": 445, "landlock_restrict_self": 446}
_CLONE_PARENT, _CLONE_NAMESPACES = 1 << 15, [1 << bit for bit in (17, 25, 26, 27, 28, 29, 30)]
_SET_NAME, _GET_NAME = 15, 16  # of prctl
_ACCESS_MODE = 3


@cache
def for_fork_server(namespaces: bool) -> bytes:
    """Loaded once, and inherited by every bot."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    allowed = [_FILES, _MEMORY, _THREADS, _PROGRAMS, _WAITING, _OWN_SIGNALS, _FACTS, _CONFINING, _SIGNALS, _ATTRIBUTES]
    for name in " ".join(allowed + [_MOUNTING, _IN_OWN_WORLD] * namespaces).split():
        _add(rules, seccomp.ALLOW, name)
    for name in _UNSUPPORTED.split():
        _add(rules, seccomp.ERRNO(errno.ENOTSUP), name)  # programs ask, and then do without
    _add(rules, seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags can't be filtered; libc falls back to clone
    for name, flags in ("open", 1), ("openat", 2):  # before Linux 6.2, Landlock lets a read-only open truncate
        for mask, value in (os.O_TRUNC, 0), (_ACCESS_MODE, os.O_WRONLY), (_ACCESS_MODE, os.O_RDWR):
            _add(rules, seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    # Not F_SETOWN, which has the kernel signal another process.
    for command in "DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK", "SETLKW":
        _add(rules, seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, f"F_{command}")))
    for request in termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD, termios.TCGETS:
        _add(rules, seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, request))
    local = seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX)
    for kind in socket.SOCK_STREAM, socket.SOCK_SEQPACKET:  # unlike a pair of datagram sockets, they reach no other
        _add(rules, seccomp.ALLOW, "socketpair", local, seccomp.Arg(1, seccomp.MASKED_EQ, 15, kind))
    if namespaces:  # for multiprocessing's managers
        _add(rules, seccomp.ALLOW, "socket", local)
    return _compiled(rules)


@cache
def for_bot(namespaces: bool) -> bytes:
    """Takes away what only the fork server needed, and every way out of the cell's tree and process group."""
    rules, refuse, ignore = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM), seccomp.ERRNO(0)
    for flag in _CLONE_PARENT, *_CLONE_NAMESPACES:
        _add(rules, refuse, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, flag, flag))
    _add(rules, refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))
    _add(rules, refuse, "prctl", seccomp.Arg(0, seccomp.LT, _SET_NAME))
    _add(rules, refuse, "prctl", seccomp.Arg(0, seccomp.GT, _GET_NAME))
    unguarded = "" if namespaces or kernel.landlock_version() >= kernel.SCOPES_SINCE else _SIGNALS
    for name in f"{_MOUNTING} {unguarded}".split():
        _add(rules, refuse, name)
    # These do nothing and report success, so that `start_new_session=True` and copying a file still work.
    for name in f"setpgid setsid {'' if namespaces else _ATTRIBUTES}".split():
        _add(rules, ignore, name)
    return _compiled(rules)


def _add(rules: Any, action: int, name: str, *conditions: Any) -> None:
    number = _NEWER.get(name) or seccomp.resolve_syscall(seccomp.system_arch(), name)
    if number >= 0:  # not every processor has every call
        rules.add_rule(action, number, *conditions)


def _compiled(rules: Any) -> bytes:
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
