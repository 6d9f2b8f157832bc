"""Results as a notebook shows them."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from pandas import DataFrame


def frame_of(rows: Iterable[Any], **layout: Any) -> "DataFrame":
    """From typed records, dicts or lists."""
    import pandas  # slow, and the commands never need it

    return pandas.DataFrame(msgspec.to_builtins(list(rows)), **layout)


def page_in_a_frame(page: str, title: str) -> str:
    """The frame keeps the page's styles to itself, and runs no script."""
    style = "width: 100%; height: 560px; border: 1px solid #8884; border-radius: 8px; resize: vertical"
    return f'<iframe sandbox="" title="{escape(title)}" style="{style}" srcdoc="{escape(page)}"></iframe>'
