"""The Linux calls that Python 3.11 doesn't wrap. Constants are from the kernel's headers, and the same everywhere."""

import ctypes
import os
import struct
from collections.abc import Iterable
from typing import Any

SET_DEATH_SIGNAL, SET_SECCOMP, ADOPT_ORPHANS, NO_NEW_PRIVILEGES = 1, 22, 36, 38  # of prctl

# Landlock's rights, by bit: execute, write, read, list, remove a folder, remove a file, and make each kind of file.
READ_FILE, READ_FOLDER, WRITE_FILE = 0b101, 0b1101, 0b110
_MAKE_DEVICE = 1 << 6 | 1 << 11
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}  # how many there are; later versions know at least 16
_SIGNAL_SCOPE, SCOPES_SINCE = 2, 6
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_READ_ANY_FILE = 1 << 2  # CAP_DAC_READ_SEARCH

_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: Any) -> int:
    """A function of libc, with its failure as OSError."""
    words = [
        os.fsencode(one) if type(one) is str else ctypes.c_long(one) if type(one) is int else one for one in arguments
    ]
    result: int = getattr(_libc, name)(*words)
    if result == -1:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def prctl(option: int, value: int) -> None:
    call("prctl", option, int(value), 0, 0, 0)


def restrict_calls(program: bytes) -> None:
    """Load a compiled seccomp filter."""
    code = ctypes.create_string_buffer(program)
    call("prctl", SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, ctypes.addressof(code)))


def drop_capabilities(keep_reading: bool) -> None:
    """With `keep_reading`, root can still read libraries in another user's home, where Landlock lets it."""
    header, held = struct.pack("Ii", 0x20080522, 0), (ctypes.c_uint32 * 6)()
    call("capget", header, held)
    kept = held[0] & _READ_ANY_FILE if keep_reading else 0
    call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def landlock_version() -> int:
    return call("syscall", _CREATE_RULESET, None, 0, 1)


class Landlock:
    def __init__(self) -> None:
        version = landlock_version()
        self._rights = (1 << _RIGHTS_BY_VERSION.get(version, 16)) - 1
        self._scopes = _SIGNAL_SCOPE if version >= SCOPES_SINCE else 0
        self.write_folder = self._rights & ~_MAKE_DEVICE

    def restrict(self, grants: Iterable[tuple[int, int]]) -> None:
        """Leave this process and its children only these (descriptor, rights), and signals among themselves."""
        attributes = struct.pack("3Q", self._rights, 0, self._scopes)
        rules = call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
        for descriptor, rights in grants:
            call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", rights, descriptor), 0)
        call("syscall", _RESTRICT_SELF, rules, 0)
        os.close(rules)
