"""The paths that an expression can stand for: `os.path.join(HERE, "data", name)` is ?/data/?."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

UNKNOWN = "\0"  # a part of a path that only running the bot would tell
Scope = ast.AST | None  # the function that an expression is in

_DEEPEST, _MOST_PATHS, _LONGEST = 12, 64, 300
_FIELD = re.compile(r"\{[^{}]*\}|%(?:\(\w*\))?[-\d.]*[sdif]")
_ANY = ast.Constant(UNKNOWN)


class Recipe(NamedTuple):
    glue: str | None  # None where the parts are alternatives
    parts: list[ast.expr]


def recipe(node: ast.AST) -> Recipe | None:
    """How `node` builds text or a path from other expressions, if it does."""
    match node:
        case ast.BinOp(left=left, op=ast.Div() | ast.Add() as sign, right=right):
            return Recipe("/" if isinstance(sign, ast.Div) else "", [left, right])
        case ast.JoinedStr(values=values):
            return Recipe("", [part.value if isinstance(part, ast.FormattedValue) else part for part in values])
        case ast.IfExp(body=body, orelse=orelse):
            return Recipe(None, [body, orelse])
        case ast.BoolOp(values=values):
            return Recipe(None, values)
        case (
            ast.BinOp(left=ast.Constant(value=str(text)), op=ast.Mod())
            | ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)), attr="format"))
        ):
            return Recipe("", [ast.Constant(_FIELD.sub(UNKNOWN, text))])
        case ast.Call():
            return _call_recipe(node)
    return None


def _call_recipe(call: ast.Call) -> Recipe | None:
    owner = call.func.value if isinstance(call.func, ast.Attribute) else _ANY
    owner_name = last_name(owner)
    match last_name(call.func), call.args:
        case "join" | "Path" | "PurePath", [_, *_] if owner is _ANY or not isinstance(owner, ast.Constant):
            return Recipe("/", call.args)
        case "joinpath" | "glob", _ if owner is not _ANY and owner_name != "glob":
            return Recipe("/", [owner, *call.args])
        case "rglob", [pattern]:
            return Recipe("/", [owner, ast.Constant("**"), pattern])
        case "with_name", [name]:
            return Recipe("/", [_ANY, name])
        case "with_suffix", [suffix]:
            return Recipe("", [_ANY, suffix])
        case "str" | "fspath" | "abspath" | "realpath" | "normpath" | "expanduser", [path]:
            return Recipe("", [path])
        case "resolve" | "absolute" | "as_posix", []:
            return Recipe("", [owner])
        case name, [_, default] if name == "getenv" or owner_name == "environ":
            return Recipe("", [default])
    return None


def last_name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def scoped_nodes(statement: ast.stmt) -> Iterator[tuple[ast.AST, ast.AST | None, Scope]]:
    """Each node, before its children, with its parent and its outermost function."""
    pending: list[tuple[ast.AST, ast.AST | None, Scope]] = [(statement, None, None)]
    while pending:
        node, _, scope = found = pending.pop()
        yield found
        inner = scope or (node if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else None)
        pending += [(child, node, inner) for child in ast.iter_child_nodes(node)]


class Variables:
    """What each name is given. Globals and attributes go by name alone, which follows them between modules."""

    def __init__(self, overrides: dict[str, str]) -> None:
        self._given: dict[tuple[Scope, str], list[tuple[ast.expr, Scope]]] = defaultdict(list)
        self._overrides = overrides
        self._paths: dict[tuple[Scope, str], list[str]] = {}
        self._assigned: set[ast.AST] = set()
        self.stored: set[ast.AST] = set()  # expressions that count where their name is used, not where they stand

    def note(self, node: ast.AST, parent: ast.AST | None, scope: Scope) -> None:
        match node:
            case (
                ast.Assign(targets=[ast.Name() | ast.Attribute() as target], value=value)
                | ast.AnnAssign(target=target, value=ast.expr() as value)
            ):
                self._given[scope if isinstance(target, ast.Name) else None, last_name(target)].append((value, scope))
                self._assigned.add(target)
                if not isinstance(parent, ast.ClassDef):  # a dataclass's fields may be used without their names
                    self.stored.add(value)
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) if node not in self._assigned:
                self._given[scope, name].append((_ANY, scope))
            case ast.arguments(args=names, defaults=defaults, kwonlyargs=keywords, kw_defaults=more):
                for argument, default in [
                    *zip(names[::-1], defaults[::-1], strict=False),
                    *zip(keywords, more, strict=True),
                ]:
                    self._given[scope, argument.arg].append((default or _ANY, scope))
            case ast.alias(name=name, asname=str(other)):
                self._given[scope, other].append((ast.Name(name), None))
            case ast.Global():
                for name in node.names:
                    self._given[scope, name] = self._given[None, name]

    def paths(self, node: ast.AST, scope: Scope, depth: int = 0) -> list[str]:
        if depth > _DEEPEST:
            return [UNKNOWN]
        if isinstance(node, ast.Constant):
            return [node.value if isinstance(node.value, str) and len(node.value) < _LONGEST else UNKNOWN]
        if name := last_name(node):
            is_local = isinstance(node, ast.Name) and (scope, name) in self._given
            found = self._of_name(scope if is_local else None, name, depth)
            return found if isinstance(node, ast.Name) or name.isupper() else [*found, UNKNOWN]
        if not (how := recipe(node)):
            return [UNKNOWN]
        options = [self.paths(part, scope, depth + 1) for part in how.parts]
        built = (one for some in options for one in some) if how.glue is None else map(how.glue.join, product(*options))
        return _few(built)

    def _of_name(self, scope: Scope, name: str, depth: int) -> list[str]:
        if scope is None and name in self._overrides:
            return [self._overrides[name]]
        if (scope, name) not in self._paths:
            self._paths[scope, name] = [UNKNOWN]  # for a name that is built from itself
            given = self._given.get((scope, name), ())
            self._paths[scope, name] = _few(path for one in given for path in self.paths(*one, depth + 1))
        return self._paths[scope, name]


def _few(paths: Iterator[str]) -> list[str]:
    tidy = (re.sub(f"{UNKNOWN}+", UNKNOWN, path) for path in islice(paths, 4 * _MOST_PATHS) if len(path) < _LONGEST)
    return list(dict.fromkeys(tidy))[:_MOST_PATHS] or [UNKNOWN]
