"""Where a file is on its author's disk, and where it goes in the bot."""

import contextlib
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from croprl_league.runner.bots.files.contents import typed_name

_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()


class Place(NamedTuple):
    real: Path
    inner: PurePosixPath
    top: Path  # the folder that it was found from

    @classmethod
    def of_folder(cls, folder: Path) -> "Place":
        return cls(folder, PurePosixPath(), folder)

    @property
    def parent(self) -> "Place":
        return Place(self.real.parent, self.inner.parent, self.top)

    def below(self, path: Path) -> "Place":
        return Place(path, self.inner / typed_name(path.relative_to(self.real).as_posix()), self.top)

    def folders_above(self) -> Iterator["Place"]:
        place = self
        while place.inner.parts:
            place = place.parent
            yield place


class Listings:
    """Looks names up in folders that are each listed once, as a bot may have a million strings."""

    def __init__(self) -> None:
        self._names: dict[Path, dict[str, str]] = {}

    def names(self, folder: Place) -> dict[str, str]:
        """From each name as it is typed to the name on disk."""
        if folder.real not in self._names:
            self._names[folder.real] = {}
            with contextlib.suppress(OSError):
                self._names[folder.real] = {typed_name(name): name for name in sorted(os.listdir(folder.real))}
        return self._names[folder.real]

    def find(self, folder: Place, path: str) -> Place | None:
        """Never above the bot's top."""
        place = folder
        for part in path.split("/"):
            if part == ".." and place.inner.parts:
                place = place.parent
            elif part in self.names(place):
                place = place.below(place.real / self.names(place)[part])
            elif part not in ("", "."):
                return None
        return place


def own_places(name: str) -> list[Place]:
    """A top-level module or package that Python finds, if it is the author's own: by `pip install -e` or PYTHONPATH."""
    try:
        spec = None if name in sys.stdlib_module_names else importlib.util.find_spec(name)
    except (ImportError, ValueError, AttributeError):
        return []
    found = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    paths = [Path(path) for path in found if is_own(name, path)]
    # A strict editable install is a tree of links to the author's files.
    paths = [(path / "__init__.py").resolve().parent if path.is_dir() else path.resolve() for path in paths]
    return [Place(path, PurePosixPath(name if path.is_dir() else path.name), path.parent) for path in paths]


def is_own(module: str, path: str) -> bool:
    """Whether a module with this file or folder is neither Python's, ours, nor a library that bots are given."""
    top = module.partition(".")[0]
    if top in sys.stdlib_module_names or top in ("croprl_league", "__main__") or not os.path.isabs(path):
        return False
    is_installed = "site-packages" in path or "dist-packages" in path or path.startswith(str(_STANDARD_LIBRARY))
    return not is_installed and os.path.exists(path)
