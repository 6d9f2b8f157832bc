"""Printing. Nothing here reads markup, so what a bot wrote stays text."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

FORMAT_VERSION = 1  # of all JSON that a command writes


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns are aligned left. No cell is ever cut or wrapped."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="left" if index < left else "right", no_wrap=True)
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, emoji=False, highlight=False, width=10_000).print(table)


def print_json(value: Any, file: TextIO | None = None, **streams: Iterable[Any]) -> None:
    """One object, with its version. Each of `streams` is added to it as a list, written an item at a time."""
    import msgspec

    def encode(item: Any) -> str:
        return json.dumps(msgspec.to_builtins(item), allow_nan=False)

    file = file or sys.stdout
    file.write(encode({"format_version": FORMAT_VERSION} | msgspec.to_builtins(value))[:-1])
    for name, items in streams.items():
        file.write(f', "{name}": [')
        file.writelines((", " if index else "") + encode(item) for index, item in enumerate(items))
        file.write("]")
    file.write("}\n")
