"""Keeps what bots wrote as plain text, wherever it is shown."""

import unicodedata
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@")
_FULL_WIDTH = str.maketrans("<>&", "＜＞＆")


def defuse(text: str) -> str:
    """Text that is safe inside Kaggle's pages, which embed episodes without escaping them."""
    return text.encode(errors="replace").decode().translate(_FULL_WIDTH)


def printable(text: str) -> str:
    """One line that can't move a terminal's cursor or change its colours."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def inert(cell: Any) -> Any:
    """For CSV: text that a spreadsheet would run as a formula gets a ' before it."""
    # Some spreadsheets skip leading space, and take full-width signs for the plain ones.
    risky = isinstance(cell, str) and unicodedata.normalize("NFKC", cell).lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if risky else cell
