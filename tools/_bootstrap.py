"""Importing this lets a tool run from a fresh clone, with nothing installed but Python.

If this Python lacks the project's dependencies, they are installed into .venv once, and the tool runs again there.
"""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def require(extra: str = "") -> None:
    """Return only in a Python that has the dependencies, and those of this extra."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs on whatever Python the user has
        sys.exit("CropRL League needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ".")
    in_venv = Path(sys.prefix).resolve() == VENV.resolve()
    if not in_venv and _installed(extra):
        return
    pins = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes())
    receipt = VENV / f"installed-{extra or 'base'}-{pins.hexdigest()[:12]}"
    if not receipt.exists() and not (in_venv and _installed(extra)):
        from _installer import install

        install(ROOT, PYTHON, extra)
        receipt.touch()
    if not in_venv:
        if os.name == "nt":  # its exec returns to the shell at once
            sys.exit(subprocess.call([str(PYTHON), *sys.argv]))
        os.execv(PYTHON, [str(PYTHON), *sys.argv])


def _requirements(extra: str) -> list[str]:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = project["dependencies"] + project["optional-dependencies"].get(extra, [])
    return [requirement for requirement in wanted if sys.platform == "linux" or "'linux'" not in requirement]


def _name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def _installed(extra: str) -> bool:
    return all(next(iter(metadata.distributions(name=_name(each))), None) for each in _requirements(extra))


require()
sys.path.insert(0, str(ROOT))
