"""The paths that a bot's code mentions, and what it does with each."""

import ast
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from croprl_league.runner.bots.usage.expressions import UNKNOWN, Scope, Variables, last_name, recipe, scoped_nodes

_READS = re.compile(r"(?i:load|listdir|iterdir|scandir|walk|read|open|pretrained|copy|restore|glob)|^[A-Z][a-z]")
_ONLY_LOOKS = re.compile(r"get|pop|setdefault|getattr|hasattr|exists|is_?dir|is_?file|chdir|startswith|dirname")
_WRITES = re.compile(
    r"write.*|save.*|dump|to_(csv|json|pickle|parquet)|\w*FileHandler|basicConfig|SummaryWriter"
    r"|mkdir|makedirs|touch|unlink|remove|rmtree|extractall|print|debug|info|warning|error"
)
_RUNS = ("Popen", "run", "call", "check_call", "check_output", "system", "popen", "split")
_WRITE_MODE = re.compile(r"[wax][bt+]*(:\w+)?")


class Use(Enum):
    NAMED = auto()  # may be any word: it counts if a file has just that name
    READ = auto()  # is a path, so it may be a folder or a pattern too
    IMPORTED = auto()
    SEARCHED = auto()  # is put on sys.path


class Mention(NamedTuple):
    text: str  # may hold UNKNOWN
    use: Use


def mentions(modules: Sequence[Sequence[ast.stmt]], overrides: dict[str, str]) -> list[set[Mention]]:
    """For each module's statements. `overrides` are new values for constants."""
    variables = Variables(overrides)
    nodes = [[found for statement in module for found in scoped_nodes(statement)] for module in modules]
    for found in (found for module in nodes for found in module):
        variables.note(*found)
    return [set(_mentions(module, variables)) for module in nodes]


def _mentions(nodes: list[tuple[ast.AST, ast.AST | None, Scope]], variables: Variables) -> Iterator[Mention]:
    spent, calls = set(variables.stored), dict[ast.AST, ast.Call]()
    for node, parent, scope in nodes:
        if how := recipe(node):
            spent.update(how.parts)
            spent.update(child for child in ast.iter_child_nodes(node) if isinstance(child, ast.Constant))
        elif isinstance(node, ast.Call):
            owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
            calls.update(dict.fromkeys([*owner, *node.args, *(keyword.value for keyword in node.keywords)], node))
        if node in spent or isinstance(parent, ast.Expr) or _is_target(node):
            continue
        if how or isinstance(node, ast.Constant | ast.Name | ast.Attribute):
            for text in variables.paths(node, scope):
                if text.strip(f"{UNKNOWN}/") or (node in calls and _is_about_imports(calls[node])):
                    yield from _uses(text, calls.get(node), is_glob=last_name(getattr(node, "func", node)) == "glob")


def _uses(text: str, call: ast.Call | None, is_glob: bool) -> Iterator[Mention]:
    called = last_name(call.func) if call else ""
    if call and _is_about_imports(call):
        yield Mention(text, Use.IMPORTED if "import" in called else Use.SEARCHED)
    elif called == "endswith" and re.fullmatch(r"\.\w+", text):
        yield Mention(f"*{text}", Use.NAMED)  # as in a filter on os.listdir
    elif " " in text and called in _RUNS:
        yield from (Mention(word, Use.NAMED) for word in [text, *text.split()])
    elif not (call and _writes(call)):
        is_path = is_glob or "/" in text or _READS.search(called)
        yield Mention(text, Use.READ if is_path and not _ONLY_LOOKS.fullmatch(called) else Use.NAMED)


def _is_about_imports(call: ast.Call) -> bool:
    match call.func:
        case ast.Attribute(value=owner, attr="insert" | "append"):
            return isinstance(owner, ast.Attribute) and owner.attr == "path"
    return last_name(call.func) in ("import_module", "__import__", "addsitedir")


def _writes(call: ast.Call) -> bool:
    called, values = last_name(call.func), [*call.args, *(keyword.value for keyword in call.keywords)]
    texts = [value.value for value in values if isinstance(value, ast.Constant) and isinstance(value.value, str)]
    return bool(_WRITES.fullmatch(called)) or (called == "open" and any(map(_WRITE_MODE.fullmatch, texts)))


def _is_target(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
