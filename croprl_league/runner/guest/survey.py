"""Reads a bot's source without running it: caches its bytecode, and finds what it imports."""

import ast
import contextlib
import os
import py_compile
from collections.abc import Iterator
from typing import Any

from croprl_league.runner.guest.loading import ENTRY
from croprl_league.runner.guest.reuse.clock_readings import called, lines_that_keep_a_moment

_MOST_IMPORTS = 300
_GENERATORS = ("Random", "SystemRandom", "default_rng", "RandomState")  # with no seed, these draw from the system


def survey(folder: str) -> dict[str, Any]:
    """The fields of `process.launcher.Survey`."""
    imports, habits, variables = set[str](), set[str](), set[str]()
    moments: list[int] = []
    own = {name.removesuffix(".py") for name in os.listdir(folder)}
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names if name.endswith(".py")):
            is_entry = path == os.path.join(folder, ENTRY)
            with contextlib.suppress(Exception):  # a broken file is reported if and when the bot loads it
                with open(path, "rb") as file:
                    tree = ast.parse(file.read())
                imports.update(_imports(tree))
                habits.update(_habits(tree, own, is_entry))
                variables.update(_variables(tree))
                moments += [line if is_entry else 0 for line in lines_that_keep_a_moment(tree, is_entry)]
                if not is_entry:
                    py_compile.compile(
                        path, doraise=True, invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH
                    )
    foreign = [name for name in sorted(imports) if name.split(".")[0] not in own and len(name) < 150]
    return {
        "imports": foreign[:_MOST_IMPORTS],
        "habits": sorted(habits),
        "variables": sorted(name for name in variables if len(name) < 100)[:100],
        "before_line": min(moments, default=2**31),
    }


def _variables(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case (
                ast.Call(func=ast.Attribute(value=holder, attr="get") | holder, args=[ast.Constant(str(name)), *_])
                | ast.Subscript(value=holder, slice=ast.Constant(str(name)), ctx=ast.Load())
            ) if (getattr(holder, "attr", None) or getattr(holder, "id", "")) in ("environ", "getenv"):
                yield name


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=str(module), names=names, level=0):
                yield module
                yield from (f"{module}.{alias.name}" for alias in names)
            case ast.Call(func=ast.Name(id="__import__" | "import_module") | ast.Attribute(attr="import_module")):
                yield from (
                    arg.value for arg in node.args[:1] if isinstance(arg, ast.Constant) and type(arg.value) is str
                )


def _habits(tree: ast.AST, own: set[str], is_entry: bool) -> Iterator[str]:
    if any(name.split(".")[0] in own for name in _imports(tree)):
        yield "own_modules"
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and any(name.split(".")[0] in own for name in _imports(node)):
            yield "late_import"
        elif is_entry and isinstance(node, ast.Name) and node.id == "__file__":
            yield "dunder_file"
        elif isinstance(node, ast.Call) and not node.args and not node.keywords and called(node) in _GENERATORS:
            yield "own_entropy"
        elif isinstance(node, ast.keyword) and node.arg == "cache" and getattr(node.value, "value", None) is not False:
            yield "caches"
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.startswith("/proc"):
            yield "reads_proc"
