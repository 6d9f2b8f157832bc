"""Asks the processor for memory ahead of its use. A batch too large for its cache would wait a third of the time."""

from typing import Any

from llvmlite import ir
from numba import config, types
from numba.extending import intrinsic

from croprl_league.sim.compiling import rule
from croprl_league.sim.state import Array

_LINE = 64  # bytes
_INTERPRETED = bool(config.DISABLE_JIT)  # type: ignore[attr-defined]


@rule
def prefetch(rows: Array, index: int, size: int, part: int, parts: int) -> None:
    """One of so many parts of the first `size` bytes of `rows[index]`, which need not exist.

    The processor stalls if it is asked for much at once, so callers spread the parts through their work.
    """
    if not _INTERPRETED:
        start, lines = int(rows.ctypes.data) + index * rows.strides[0], size // (_LINE * parts) + 1
        for line in range(part * lines, (part + 1) * lines):
            _prefetch_line(start + _LINE * line)


def _line_intrinsic(typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        number, pointer = ir.IntType(32), builder.inttoptr(arguments[0], ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, number, number, number])
        for_reading, to_keep, of_data = number(0), number(3), number(1)
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind),
            [pointer, for_reading, to_keep, of_data],
        )

    return types.void(types.intp), generate


_prefetch_line: Any = intrinsic(_line_intrinsic)
