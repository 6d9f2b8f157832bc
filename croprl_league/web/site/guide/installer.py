"""This very program as a wheel, so that teams can install the version that their league runs."""

import io
import zipfile
from functools import cache
from importlib import metadata
from pathlib import Path

import croprl_league
from croprl_league import __version__, paths

FILE_NAME = f"croprl_league-{__version__}-py3-none-any.whl"
_INFO = f"croprl_league-{__version__}.dist-info"
_WHEEL = "Wheel-Version: 1.0\nGenerator: croprl\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@cache
def wheel() -> bytes:
    package, installed = Path(croprl_league.__file__).parent, metadata.distribution("croprl-league")
    sources = {path.relative_to(package).as_posix(): path for path in package.rglob("[!.]*") if _is_source(path)}
    # A clone keeps these beside the package.
    for path in paths.RULEBOOK, *paths.CLIMATES.glob("*.json"), *paths.BOTS.glob("*.py"):
        sources[f"bundled/{path.relative_to(paths.RULEBOOK.parent).as_posix()}"] = path
    files = {f"croprl_league/{name}": path.read_bytes() for name, path in sources.items()}
    files |= {f"{_INFO}/{name}": str(installed.read_text(name)).encode() for name in ("METADATA", "entry_points.txt")}
    files[f"{_INFO}/WHEEL"] = _WHEEL.encode()
    files[f"{_INFO}/RECORD"] = "".join(f"{name},,\n" for name in [*files, f"{_INFO}/RECORD"]).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _is_source(path: Path) -> bool:
    return path.is_file() and "__pycache__" not in path.parts
