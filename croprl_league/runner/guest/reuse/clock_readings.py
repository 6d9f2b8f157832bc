"""Finds where a bot's source keeps the moment at which it loaded: a reading of the clock, or its process id.

Timing the load and printing the result is harmless. A deadline or a seed made from the clock is not.
"""

import ast
from collections.abc import Iterator

_READINGS = {"time", "perf_counter", "monotonic", "process_time", "thread_time", "clock_gettime", "default_timer"}
_READINGS |= {f"{name}_ns" for name in _READINGS} | {"now", "utcnow", "today", "getpid", "uuid1"}
_SEEDERS = ("seed", "manual_seed", "Random", "default_rng", "RandomState")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def lines_that_keep_a_moment(tree: ast.Module, is_entry: bool) -> Iterator[int]:
    functions = [node for node in ast.walk(tree) if isinstance(node, _FUNCTIONS)]
    used_in_games = {name for function in functions for name in _names(function, ast.Load)}
    readers = _READINGS | {getattr(one, "name", "") for one in functions if _returns_a_reading(one)}
    moments: dict[str, int] = {}  # the globals that hold one, and the line at which it was first read
    for node in _outside_functions(tree):
        value = node.test if isinstance(node, ast.If) else getattr(node, "value", None)
        if isinstance(node, ast.stmt) and value and not _only_reports(node):
            lines = [moments[name] for name in _names(value, ast.Load) if name in moments]
            if lines := lines + [node.lineno] * _reads(value, readers):
                names = set() if isinstance(node, ast.If) else _names(node, ast.Store)
                moments |= dict.fromkeys(names, min(lines))
                if not names or not is_entry or names & used_in_games or "agent" in names:
                    yield min(lines)
    for function in functions:
        calls = [node for node in ast.walk(function) if isinstance(node, ast.Call) and called(node) in _SEEDERS]
        compiled = any("jit" in ast.unparse(one) for one in getattr(function, "decorator_list", ()))
        constructs = getattr(function, "name", "") in ("__init__", "__post_init__")
        # numba's own generator forgets its seed in a fork.
        if (calls and compiled) or ((calls or constructs) and _reads(function, readers)):
            yield function.lineno


def _outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.excepthandler) and not isinstance(child, _FUNCTIONS):
            yield child
            yield from _outside_functions(child)


def _only_reports(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and called(call) in ("print", "write", "debug", "info", "warning")


def _returns_a_reading(function: ast.AST) -> bool:
    return any(isinstance(node, ast.Return) and _reads(node, _READINGS) for node in ast.walk(function))


def _reads(tree: ast.AST, readers: set[str]) -> bool:
    return any(isinstance(node, ast.Call) and called(node) in readers for node in ast.walk(tree))


def _names(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context)}
