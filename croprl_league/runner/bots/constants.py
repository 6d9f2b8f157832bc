"""Finds the top-level constants in a Python file without running it, and rewrites their values in place."""

import ast
import io
import operator
import tokenize
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, takewhile
from typing import Any

_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_ARITHMETIC |= {ast.FloorDiv: operator.floordiv, ast.Pow: operator.pow}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension)
_MAIN_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
NOT_A_LITERAL = (ValueError, TypeError, SyntaxError, ArithmeticError, RecursionError, MemoryError)


@dataclass
class Constant:
    value: Any
    places: list[ast.expr | ast.Assign] = field(default_factory=list)  # its values, or a statement like A = B = 0


class Source:
    """Raises SyntaxError or ValueError if `content` is not Python."""

    def __init__(self, content: bytes) -> None:
        self._encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0]
        self._text = content.decode(self._encoding)
        self.constants: dict[str, Constant] = {}
        self.computed: dict[str, int] = {}  # the line that works each out, and would undo a value set before it
        for statement in ast.parse(self._text).body:
            if not is_main_guard(statement):
                self._note(statement)

    def rewritten(self, values: Mapping[str, Any]) -> bytes:
        """Every other byte stays, and so does every line's number."""
        data = self._text.encode()  # ast counts columns in UTF-8
        starts = [0, 0, *accumulate(map(len, data.splitlines(keepends=True)))]
        edits = []
        for name, value in values.items():
            for place in self.constants[name].places:
                start = starts[place.lineno] + place.col_offset
                end = starts[place.end_lineno or 0] + (place.end_col_offset or 0)
                text, breaks = repr(value).encode(), bytes(byte for byte in data[start:end] if byte in b"\r\n")
                if isinstance(place, ast.Assign):
                    edits.append((end, end, b"; %b = %b" % (name.encode(), text)))
                else:
                    edits.append((start, end, b"(%b%b)" % (text, breaks) if breaks else text))
        for start, end, text in sorted(edits, reverse=True):
            data = data[:start] + text + data[end:]
        return data.decode().encode(self._encoding, errors="backslashreplace")

    def _note(self, statement: ast.stmt) -> None:
        plain = set()
        for name, expression in _assignments(statement):
            try:
                value = literal(expression)
            except NOT_A_LITERAL:
                continue
            if type(value) is int and abs(value) < 2**53 and isinstance(statement, ast.AnnAssign):
                value = float(value) if "float" in ast.unparse(statement.annotation) else value
            constant = self.constants.setdefault(name, Constant(value))
            constant.value = value
            is_chain = isinstance(statement, ast.Assign) and len(statement.targets) > 1
            constant.places.append(statement if isinstance(statement, ast.Assign) and is_chain else expression)
            self.computed.pop(name, None)
            plain.add(name)
        for name in set(_bound_names(statement)) - plain:
            self.constants.pop(name, None)
            self.computed[name] = statement.lineno


def literal(node: ast.expr) -> Any:
    """A literal, or arithmetic on numbers such as 1 / 3."""
    if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
        left, right = literal(node.left), literal(node.right)
        if not all(type(side) in (int, float) and abs(side) < 1e30 for side in (left, right)):
            raise ValueError("not small numbers")
        if isinstance(node.op, ast.Pow) and abs(right) > 64:
            raise ValueError("too large a power")
        return _ARITHMETIC[type(node.op)](left, right)
    return ast.literal_eval(node)


def _assignments(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    match statement:
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield from _pairs(target, value)
        case ast.Assign(targets=targets, value=value):
            yield from (pair for one in targets for pair in _pairs(one, value))


def _pairs(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name) and not target.id.startswith("__"):
        yield target.id, value
    elif isinstance(target, ast.Tuple | ast.List) and isinstance(value, ast.Tuple | ast.List):
        pairs = zip(target.elts, value.elts, strict=False)
        for pair in takewhile(lambda pair: not any(isinstance(side, ast.Starred) for side in pair), pairs):
            yield from _pairs(*pair)


def _bound_names(statement: ast.stmt) -> Iterator[str]:
    nodes: list[ast.AST] = [statement]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, _SCOPES):
            nodes.extend(ast.iter_child_nodes(node))


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) in _MAIN_GUARDS
