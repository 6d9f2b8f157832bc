"""Notes which environment variables a bot looks for and doesn't find. The runner knows if they are set outside."""

import os
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

_MOST = 100
_GO_BETWEENS = ("os", "collections.abc", "_collections_abc")


def watch_variables(libraries: Sequence[str], report: Callable[[list[str]], None]) -> None:
    """Libraries look for dozens, such as TERM and LANG, so only the bot's own code counts."""
    missed: list[str] = []
    plain: Any = type(os.environ)

    class Watched(plain):
        def __getitem__(self, name: str) -> Any:
            try:
                return super().__getitem__(name)
            except KeyError:
                if name not in missed and len(missed) < _MOST and not _caller().startswith(("<frozen", *libraries)):
                    missed.append(name[:100])
                    report(missed)
                raise

    os.environ.__class__ = Watched


def _caller() -> str:
    frame: FrameType = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__name__") in _GO_BETWEENS:
        frame = frame.f_back
    return frame.f_code.co_filename
