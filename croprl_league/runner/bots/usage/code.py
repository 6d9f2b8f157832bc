"""The part of a bot's source that can run in a game: not its `__main__` block, nor functions that nothing calls."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from croprl_league.runner.bots.constants import NOT_A_LITERAL, is_main_guard

_NUMBER_LIST = re.compile(rb"\[[-+\d.e,\s]{40,}+\]")  # weights in the source are slow to parse, and name nothing
_INCLUDE = re.compile(rb"#[ \t]*croprl:[ \t]*include[ \t]+([^\r\n]*)")
_MOST_ITEMS = 5000  # a longer list or dict is data, and not the names of files
_REFLECTION = frozenset({"*", "globals", "getmembers", "eval"})  # with these, any function may be called


class Import(NamedTuple):
    module: str
    level: int = 0  # leading dots


class Module:
    def __init__(self, content: bytes) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(_NUMBER_LIST.sub(b"[_]", content)).body
        except NOT_A_LITERAL:  # a broken file is reported if and when the bot loads it
            body = []
        body = [statement for statement in body if not _is_table(statement)]
        self.includes = [name.decode(errors="replace").strip() for name in _INCLUDE.findall(content)]
        self.live: list[ast.stmt] = []
        self._unreached = [part for one in body for part in (_otherwise(one) if is_main_guard(one) else [one])]
        self.last_function = next((one.name for one in self._unreached[::-1] if isinstance(one, ast.FunctionDef)), "")

    def reach(self, words: set[str]) -> list[ast.stmt]:
        """The statements that have become live, now that the live code has these names and strings."""
        prefixes = tuple(word for word in words if word.endswith("_") and len(word) > 2)  # as in f"plan_{crop}"

        def is_live(statement: ast.stmt) -> bool:
            if not isinstance(statement, ast.FunctionDef) or statement.decorator_list or words & _REFLECTION:
                return True
            return statement.name in words or statement.name.startswith(("__", *prefixes))

        reached = list(filter(is_live, self._unreached))
        self._unreached = [statement for statement in self._unreached if not is_live(statement)]
        self.live += reached
        return reached


def read(statements: Iterable[ast.stmt], words: set[str]) -> Iterator[Import]:
    """Yields what they import, and adds their names and short strings to `words`."""
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Name):
            words.add(node.id)
        elif isinstance(node, ast.Attribute):
            words.add(node.attr)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 100:
            if node.value not in _REFLECTION:
                words.add(node.value)
        elif isinstance(node, ast.Import):
            yield from (Import(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            words.update(alias.name for alias in node.names)
            yield from (Import(f"{node.module or ''}.{alias.name}".lstrip("."), node.level) for alias in node.names)


def _is_table(statement: ast.stmt) -> bool:
    value = getattr(statement, "value", None)
    return len(getattr(value, "elts", None) or getattr(value, "keys", ())) > _MOST_ITEMS


def _otherwise(guard: ast.stmt) -> list[ast.stmt]:
    return guard.orelse if isinstance(guard, ast.If) else []
