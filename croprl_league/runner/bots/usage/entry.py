"""A .py file or a notebook, with the files that it uses."""

import re
import tempfile
from pathlib import Path

from croprl_league.runner.bots.files.contents import Contents, shown
from croprl_league.runner.bots.files.notebooks import read_notebook
from croprl_league.runner.bots.usage.tracing import Trace
from croprl_league.runner.guest.loading import ENTRY

_OTHER_MAIN = "main_"
_IMPORTS_MAIN = re.compile(rb"^[ \t]*(?:(from) +|import +(?:[\w. ]+, *)*)(?P<name>main)\b(?!\.)( +as\b)?", re.MULTILINE)
_ALIAS = b"import sys\n\nimport main\n\nsys.modules[__name__] = main\n"
_CELL_MAGIC = re.compile(rb"\A(\xef\xbb\xbf)?(\s*)(?=%%writefile )")


def trace_file(name: str, content: bytes, homes: list[Path], overrides: dict[str, str]) -> Contents:
    """With the file called `name`, at the top of the first home, as main.py."""
    content = _CELL_MAGIC.sub(rb"\1\2# ", content)  # a cell that was pasted whole
    trace = Trace(shown(name), homes, overrides)
    trace.start_from(content)
    return _with_entry(trace.contents(), name, content)


def trace_notebook(path: Path, content: bytes, overrides: dict[str, str]) -> tuple[Contents, str]:
    """Its cells count before the files beside it, which may be older."""
    written, entry = read_notebook(content, shown(path))
    with tempfile.TemporaryDirectory() as folder:
        for name, data in written.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        homes = [(top / entry).resolve().parent for top in (Path(folder), path.resolve().parent)]
        return trace_file(Path(entry).name, written.files[entry], homes, overrides), entry


def _with_entry(contents: Contents, name: str, content: bytes) -> Contents:
    """Puts `content` in as main.py, so that imports of it by `name`, and of another main.py, still work."""
    files = contents.files
    is_imported = files.pop(name, None) is not None
    other_main, files[ENTRY] = files.pop(ENTRY, None), content
    if other_main is not None:
        files[f"{_OTHER_MAIN}.py"] = other_main
        files |= {path: _IMPORTS_MAIN.sub(_renamed, data) for path, data in files.items() if path.endswith(".py")}
    if is_imported and name != ENTRY:
        files[name] = _ALIAS
    return contents


def _renamed(statement: re.Match[bytes]) -> bytes:
    before = statement[0][: statement.start("name") - statement.start()]
    return before + _OTHER_MAIN.encode() + (b"" if statement[1] else statement[3] or b" as main")
