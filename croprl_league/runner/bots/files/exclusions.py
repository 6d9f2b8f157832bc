"""What is never taken into a bot from its author's disk."""

import os
import re
from pathlib import Path

SUBMISSION = "submission.tar.gz"
_CLUTTER = ("__pycache__", "__MACOSX", "node_modules")
_NOT_THE_BOTS = ("pyvenv.cfg", "conda-meta", "results.sqlite")  # these mark an environment, and a run or a league
_PRIVATE = re.compile(
    r"""kaggle\.json | id_(rsa|dsa|ecdsa|ed25519).* | .*\.(env|pem|key|p12|pfx|ppk)
    | (.*[._-])?(api[_-]?keys?|access[_-]?token|credentials?|secrets?|passwords?)([_-][^.]*)?
      (\.(txt|json|ya?ml|toml|ini|cfg|csv))?
    | ((hf|api|auth|github|kaggle|league)[_-])?token(\.(txt|json))?""",
    re.IGNORECASE | re.VERBOSE,
)


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def looks_private(name: str) -> bool:
    return bool(_PRIVATE.fullmatch(name))


def is_foreign(folder: Path) -> bool:
    return any(os.path.exists(folder / mark) for mark in _NOT_THE_BOTS)


def repository(folder: Path) -> Path | None:
    """The git repository that a resolved folder is in. One that keeps a home folder's settings doesn't count."""
    found = next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)
    return None if found is None or Path.home().is_relative_to(found) else found


def exclusion(path: Path, top: Path) -> str | None:
    """Why this file under the folder `top` stays out, if it does."""
    inner = path.relative_to(top)
    if any(map(is_clutter, inner.parts)):
        return "it is hidden"
    if looks_private(path.name):
        return "its name suggests a key or a password"
    if any(is_foreign(top / parent) for parent in inner.parents[:-1]) or path.name.startswith("results.sqlite"):
        return "it belongs to a run's results or a virtual environment"
    return "it is a packed bot" if str(inner) == SUBMISSION else None
