"""The replay page."""

from pathlib import Path


def document() -> str:
    """The viewer as one whole HTML document, with no episode in it."""
    return (Path(__file__).parent / "index.html").read_text(encoding="utf-8")
