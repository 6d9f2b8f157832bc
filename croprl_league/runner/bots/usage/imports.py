"""Chooses the files that an import stands for."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from importlib.machinery import EXTENSION_SUFFIXES

from croprl_league.runner.bots.files.exclusions import repository
from croprl_league.runner.bots.files.folders import walk
from croprl_league.runner.bots.usage.code import Import
from croprl_league.runner.bots.usage.data import relative
from croprl_league.runner.bots.usage.expressions import UNKNOWN
from croprl_league.runner.bots.usage.places import Listings, Place, own_places
from croprl_league.runner.bots.usage.selection import Selection


class ImportFinder:
    def __init__(self, selection: Selection, listings: Listings, homes: Sequence[Place]) -> None:
        self._selection, self._listings, self._homes = selection, listings, homes
        self.search_path = dict.fromkeys(homes)

    def take(self, wanted: Import, importer: Place | None) -> None:
        """A name may hold UNKNOWN, as in import_module(f"plans.{crop}")."""
        first, *rest = parts = wanted.module.split(".")
        if wanted.level:
            above = list(importer.folders_above()) if importer else []
            self._descend(above[wanted.level - 1 : wanted.level], parts)
        elif first.strip(UNKNOWN) and first not in sys.stdlib_module_names and first != "croprl_league":
            beside = [place for folder in self.search_path for place in self._candidates(folder, first)]
            is_module = any(os.path.isfile(one.real) or os.path.exists(one.real / "__init__.py") for one in beside)
            found = beside if is_module or UNKNOWN in first else beside + own_places(first)
            self._descend(self._open(found), rest)
            for package in found:
                self._take_vendored(package)

    def search(self, text: str, folders: Sequence[Place]) -> None:
        """The bot puts this folder on sys.path. Above its own, only its repository is searched."""
        path = relative(text)
        if path is None:
            return
        self.search_path |= {place: None for folder in folders if (place := self._listings.find(folder, path))}
        home = self._homes[-1].real
        if top := repository(home):
            for above in (Place.of_folder(parent) for parent in home.parents if parent.is_relative_to(top)):
                if place := self._listings.find(above, path.replace("..", ".").replace(UNKNOWN, ".")):
                    self.search_path[Place.of_folder(place.real)] = None

    def _descend(self, packages: list[Place], parts: list[str]) -> None:
        for part in parts:
            name = UNKNOWN if part == "*" and packages and self._lists_its_modules(packages[0]) else part
            packages = self._open(place for package in packages for place in self._candidates(package, name))

    def _open(self, places: Iterable[Place]) -> list[Place]:
        """Takes the modules, and returns the packages."""
        packages = []
        for place in places:
            if os.path.isdir(place.real):
                packages.append(place)
            self._selection.take(place.below(place.real / "__init__.py") if os.path.isdir(place.real) else place)
        return packages

    def _candidates(self, folder: Place, name: str) -> Iterator[Place]:
        names = self._listings.names(folder)
        for suffix in "", ".py", *EXTENSION_SUFFIXES:
            pattern = name.replace(UNKNOWN, "*") + suffix
            for found in (one for one in names if fnmatchcase(one, pattern)) if UNKNOWN in name else [pattern]:
                if found in names and (suffix or os.path.isdir(folder.real / names[found])):
                    yield folder.below(folder.real / names[found])

    def _lists_its_modules(self, package: Place) -> bool:
        """`from package import *` loads the modules that `__all__` names."""
        init = package.real / "__init__.py"
        return init.is_file() and b"__all__" in init.read_bytes()

    def _take_vendored(self, package: Place) -> None:
        """A library that `pip install --target` put there is taken whole, as it may load its parts in any way."""
        name, names = package.real.name, self._listings.names(package.parent)
        if os.path.isdir(package.real) and any(
            fnmatchcase(one.lower(), f"{name.lower()}-*.dist-info") for one in names
        ):
            for folder in filter(None, (package, self._listings.find(package.parent, f"{name}.libs"))):
                self._selection.take_all(map(folder.below, walk(folder.real)), f"{folder.inner}/")
