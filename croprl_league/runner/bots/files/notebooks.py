"""The files that a notebook's %%writefile cells write."""

import codecs
import io
import re
from functools import partial

import msgspec

from croprl_league.errors import InputError
from croprl_league.runner.bots.files.contents import Contents, Member, collect, shown
from croprl_league.runner.guest.loading import ENTRY

_MAGIC = re.compile(r"\s*%%(?:writefile|file)[ \t]+(-a[ \t]+|--append[ \t]+)?([^\n]+)\n?")
_OUTER_FOLDER = re.compile(r"/kaggle/working/|/kaggle_simulations/agent/|/content/|(?:[/~]|\.\./|\w:).*/|\.\./|/")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_notebook(content: bytes, source: str) -> tuple[Contents, str]:
    """The files as they would be after running every cell, and which of them is the bot."""
    try:
        cells = msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8), type=_Notebook).cells
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{source} is not a Jupyter notebook in UTF-8: {shown(error)}.") from None
    written: dict[str, list[bytes]] = {}
    for text in ("".join(cell.source) for cell in cells if cell.cell_type == "code"):
        if magic := _MAGIC.match(text):
            name = magic[2].strip().strip("'\"").replace("\\", "/")
            name = name[outer.end() :] if (outer := _OUTER_FOLDER.match(name)) else name
            before = written.pop(name, [])
            written[name] = before if magic[1] else []
            written[name].append(f"{text[magic.end() :].removesuffix(chr(10))}\n".encode())
    files = {name: b"".join(parts) for name, parts in written.items()}
    contents = collect((Member(name, len(data), 0, partial(io.BytesIO, data)) for name, data in files.items()), source)
    scripts = [name for name in contents.files if name.endswith(".py")]
    for candidates in (
        [name for name in scripts if name.rpartition("/")[2] == ENTRY],
        [name for name in scripts if name == "submission.py"],
        [name for name in scripts if re.search(rb"^(def agent\(|agent ?=)", contents.files[name], re.MULTILINE)],
        scripts,
    ):
        if len(candidates) == 1:
            return contents, candidates[0]
    if scripts:
        raise InputError(f"{source} writes {', '.join(map(shown, scripts[:5]))}. Name the one that is the bot {ENTRY}.")
    raise InputError(f"{source} writes no .py file. Start the cell that holds the bot with: %%writefile {ENTRY}")
