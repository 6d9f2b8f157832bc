"""Importing this lets a tool run from a fresh clone, with nothing installed but Python.

If this Python lacks the project's dependencies, they are installed into .venv once, and the tool runs again there.
"""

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
        _install(extra)
        receipt.touch()
    if not in_venv:
        if os.name == "nt":  # its exec returns to the shell at once
            sys.exit(subprocess.call([str(PYTHON), *sys.argv]))
        os.execv(PYTHON, [str(PYTHON), *sys.argv])


def _installed(extra: str) -> bool:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for requirement in project["dependencies"] + project["optional-dependencies"].get(extra, []):
        if sys.platform == "linux" or "'linux'" not in requirement:
            try:
                metadata.distribution(re.split(r"[^\w.-]", requirement)[0])
            except metadata.PackageNotFoundError:
                return False
    return True


def _install(extra: str) -> None:
    print(f"Installing into {VENV}. This takes a few minutes and about 2 GB, the first time only.", file=sys.stderr)
    target = f".[{extra}]" if extra else "."
    steps = [[str(PYTHON), "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", target]]
    if not PYTHON.with_name("pip.exe" if os.name == "nt" else "pip").exists():
        steps.insert(0, [sys.executable, "-m", "venv", str(VENV)])
    for step in steps:
        if subprocess.call(step, cwd=ROOT, stdout=sys.stderr):
            sys.exit("Setting up failed, for the reason above. Run this again once that is fixed.")


require()
sys.path.insert(0, str(ROOT))
