"""How the rules are compiled, and cached on a hash of all their source."""

import contextlib
import hashlib
import inspect
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# No checks for division by zero, which the settings' bounds rule out, and no reference counting of arrays.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}


def rule(function: Function) -> Function:
    """A plain Python function that is compiled into each kernel that calls it. It may not allocate arrays."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def seldom(function: Function) -> Function:
    """A rule that is long and seldom run, so one copy serves all its callers."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """A compiled and cached entry point from Python. It releases the GIL, and may not allocate arrays."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    if compiled is not function:  # it is the same under NUMBA_DISABLE_JIT
        with contextlib.suppress(RuntimeError):  # with no writable folder at all, compile in each process
            compiled._cache = _RulesCache(function)
    return cast(Function, compiled)


class _RulesCache(FunctionCache):
    """numba looks only at a kernel's own file, and would go on serving rules that were edited in another."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        folders = Path(__file__).parent, Path(inspect.getfile(function)).parent
        self._cache_file._source_stamp = tuple(map(_source_hash, folders))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba's own method first spends half a second loading its compiler, which these kernels never call.
        overload = self._load_overload(sig, target_context)
        if overload is None:
            _announce_compiling()
        return overload


@cache
def _source_hash(folder: Path) -> bytes:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(folder.glob("*.py")))).digest()


@cache
def _announce_compiling() -> None:
    logging.getLogger("croprl_league").warning("Compiling the rules. This takes some seconds, the first time only.")
