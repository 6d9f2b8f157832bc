"""Keeps what bots wrote as plain text, wherever it is shown."""

_FULL_WIDTH = str.maketrans("<>&", "＜＞＆")


def defuse(text: str) -> str:
    """Text that is safe inside Kaggle's pages, which embed episodes without escaping them."""
    return text.encode(errors="replace").decode().translate(_FULL_WIDTH)


def printable(text: str) -> str:
    """One line that can't move a terminal's cursor or change its colours."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
