"""Reads a bot's source without running it: caches its bytecode, and finds what it imports."""

import ast
import contextlib
import importlib.util
import os
import py_compile
from collections.abc import Iterator

from croprl_league.runner.guest.loading import ENTRY

_MOST_IMPORTS = 300
_GENERATORS = ("Random", "SystemRandom", "default_rng", "RandomState")  # with no seed, these draw from the system


def survey(folder: str) -> dict[str, list[str]]:
    """`imports` are dotted names, some of them not modules. `habits` are those that league/checking.py explains."""
    imports: set[str] = set()
    habits: set[str] = set()
    own = {name.removesuffix(".py") for name in os.listdir(folder)}
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names if name.endswith(".py")):
            with contextlib.suppress(Exception):  # a broken file is reported if and when the bot loads it
                with open(path, "rb") as file:
                    tree = ast.parse(file.read())
                imports.update(_imports(tree))
                habits.update(_habits(tree, own, is_entry=path == os.path.join(folder, ENTRY)))
                if not os.path.exists(importlib.util.cache_from_source(path)):
                    py_compile.compile(
                        path, doraise=True, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH
                    )
    foreign = [name for name in sorted(imports) if name.split(".")[0] not in own and len(name) < 150]
    return {"imports": foreign[:_MOST_IMPORTS], "habits": sorted(habits)}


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
        elif isinstance(node, ast.Call) and not node.args and not node.keywords and _called(node) in _GENERATORS:
            yield "own_entropy"


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))
