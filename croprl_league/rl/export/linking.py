"""Gathers a function of this package, and all that it uses, into source that stands alone.

This is how an exported bot gets the very code that training ran, with no second copy to keep in step.
"""

import ast
import inspect
from importlib import import_module
from types import ModuleType
from typing import Any

PACKAGE = "croprl_league"


def standalone_source(function: Any) -> str:
    linker = _Linker()
    linker.include(import_module(function.__module__), function.__name__)
    return "\n\n\n".join(["\n".join(sorted(linker.imports)), *linker.statements])


class _Linker:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.statements: list[str] = []  # each comes after those that it uses
        self._homes: dict[str, ModuleType] = {}
        self._bindings: dict[ModuleType, dict[str, ast.stmt]] = {}

    def include(self, module: ModuleType, name: str) -> None:
        if module not in self._bindings:
            body = ast.parse(inspect.getsource(module)).body
            self._bindings[module] = {bound: statement for statement in body for bound in _bound_names(statement)}
        match self._bindings[module].get(name):
            case None:  # a builtin
                pass
            case ast.Import():
                real = getattr(module, name).__name__
                self.imports.add(f"import {real}" if real == name else f"import {real} as {name}")
            case ast.ImportFrom(module=str(source)) if source.startswith(PACKAGE):
                self.include(import_module(source), name)
            case ast.ImportFrom(module=source):
                self.imports.add(f"from {source} import {name}")
            case statement if self._homes.get(name) is not module:
                for bound in _bound_names(statement):
                    if self._homes.setdefault(bound, module) is not module:
                        raise NameError(f"{module.__name__} and {self._homes[bound].__name__} both define {bound}.")
                self.statements.append(ast.unparse(_Flattener(self, module, statement).visit(statement)))


class _Flattener(ast.NodeTransformer):
    """Includes what a statement uses, turns `names.WAIT` into `WAIT`, and drops annotations and `@rule`."""

    def __init__(self, linker: _Linker, module: ModuleType, statement: ast.stmt) -> None:
        self._linker, self._module = linker, module
        arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        self._locals = arguments | _stored_names(statement)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        node.decorator_list = [each for each in node.decorator_list if ast.unparse(each) != "rule"]
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return node.value and self.generic_visit(ast.Assign([node.target], node.value, lineno=0))

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in self._locals:
            self._linker.include(self._module, node.id)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id not in self._locals:
            owner = getattr(self._module, node.value.id, None)
            if isinstance(owner, ModuleType) and owner.__name__.startswith(PACKAGE):
                if node.attr in self._locals:
                    raise NameError(f"In {self._module.__name__}, a local name would hide {ast.unparse(node)}.")
                self._linker.include(owner, node.attr)
                return ast.Name(node.attr)
        return self.generic_visit(node)


def _bound_names(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or alias.name for alias in aliases}
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Assign(targets=targets):
            return set().union(*map(_stored_names, targets))
        case ast.AnnAssign(target=target):
            return _stored_names(target)
    return set()


def _stored_names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
