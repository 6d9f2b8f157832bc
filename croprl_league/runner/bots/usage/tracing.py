"""Follows a bot's imports and paths from its entry point, until they lead to nothing new."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from croprl_league.runner import limits
from croprl_league.runner.bots.files.contents import Contents, collect, file_member
from croprl_league.runner.bots.usage.code import Import, Module, read
from croprl_league.runner.bots.usage.data import DataFinder, relative
from croprl_league.runner.bots.usage.expressions import UNKNOWN
from croprl_league.runner.bots.usage.imports import ImportFinder
from croprl_league.runner.bots.usage.mentions import Mention, Use, mentions
from croprl_league.runner.bots.usage.places import Listings, Place
from croprl_league.runner.bots.usage.selection import Selection

_SETTINGS = (".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".txt")
_PROGRAMS = (".js", ".mjs", ".cjs", ".sh", ".c", ".cc", ".cpp", ".h", ".hpp", ".so", ".onnx", "")
_PICKLES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")
_PICKLED_NAME = re.compile(rb"(?:c|\x8c.)([A-Za-z_][\w.]{0,80})(?:\n\w+\n|\x94(?=\x8c.\w+\x94\x93))", re.DOTALL)
_WORD = re.compile(rb"[\w./\x80-\xff-]+")


class Trace:
    """`homes` are the folders that make up the bot's top. `overrides` are new values for its constants."""

    def __init__(self, source: str, homes: Sequence[Path], overrides: dict[str, str] | None = None) -> None:
        self._source, self._overrides, self._homes = source, overrides or {}, list(map(Place.of_folder, homes))
        self.selection, self._listings, self._words = Selection(source), Listings(), {"agent"}
        self._data = DataFinder(self.selection, self._listings, self._words)
        self._importer = ImportFinder(self.selection, self._listings, self._homes)
        self._modules: list[tuple[Module, Place | None]] = []
        self._imports: set[tuple[Import, Place | None]] = set()

    def start_from(self, content: bytes) -> None:
        """Source that is at the bot's top."""
        module = Module(content)
        self._words.add(module.last_function)
        self._add(module, None)

    def name(self, path: str) -> None:
        self._data.take(Mention(path, Use.NAMED), self._homes, [])

    def contents(self) -> Contents:
        """The files that the source leads to."""
        extent = None
        while extent != (extent := self._follow_imports()):
            self._follow_mentions()
        places = sorted(self.selection.places.items())
        contents = collect((file_member(name, place.real) for name, place in places), self._source)
        contents.notes += sorted(self.selection.notes)
        return contents

    def _add(self, module: Module, place: Place | None) -> None:
        self._modules.append((module, place))
        for pattern in module.includes:
            self._data.include(pattern, self._folders(place))

    def _folders(self, place: Place | None) -> list[Place]:
        """Those that a path in this file may start from."""
        return list(dict.fromkeys([*self._homes, *(place.folders_above() if place else ())]))

    def _follow_imports(self) -> tuple[int, ...]:
        """Returns a measure of the live code, which grows until there is no more."""
        done, is_growing = set[tuple[Import, Place | None]](), True
        while is_growing:
            while self.selection.unread:
                self._read(self.selection.unread.pop())
            words = len(self._words)
            for module, place in self._modules:
                self._imports |= {(one, place) for one in read(module.reach(self._words), self._words)}
            for wanted in sorted(self._imports - done, key=str):
                self._importer.take(*wanted)
            done |= self._imports
            is_growing = bool(self.selection.unread) or len(self._words) > words
        return len(self._importer.search_path), sum(len(module.live) for module, _ in self._modules)

    def _follow_mentions(self) -> None:
        found = mentions([module.live for module, _ in self._modules], self._overrides)
        paths = sorted({path for some in found for one in some if (path := relative(one.text))})
        named = (self._listings.find(home, path) for path in paths for home in self._homes)
        fallbacks = [place for place in named if place and place.inner.parts and os.path.isdir(place.real)]
        for (_, place), some in zip(self._modules, found, strict=True):
            folders = self._folders(place)
            for mention in sorted(some, key=lambda one: (one.use.value, one.text)):
                if mention.use is Use.SEARCHED:
                    self._importer.search(mention.text, folders)
                elif mention.use is Use.IMPORTED:
                    self._imports |= {(one, place) for one in self._dynamic_imports(mention.text)}
                else:
                    self._data.take(mention, folders, fallbacks)
            if place and place.inner.parent.parts and self._words & {"iter_modules", "walk_packages"}:
                self._imports.add((Import(UNKNOWN, level=1), place))

    def _dynamic_imports(self, text: str) -> Iterator[Import]:
        """Of a name that is wholly unknown, any string in the code may be the value."""
        level = len(text) - len(text.lstrip("."))
        if text.startswith(f"{UNKNOWN}."):  # as in f"{__package__}.{name}"
            text, level = text[1:], 1
        if text == UNKNOWN:
            yield from (Import(word) for word in self._words if re.fullmatch(r"\w+(\.\w+)*", word))
        else:
            yield Import(text.lstrip("."), level)

    def _read(self, place: Place) -> None:
        """Settings and programs in other languages name files too: require("./kit"), "weights": "w.npy"."""
        suffix, size = place.inner.suffix, place.real.stat().st_size
        if suffix == ".py":
            self._add(Module(place.real.read_bytes()), place)
        elif suffix in _PICKLES:  # loading one imports the modules of its classes
            with place.real.open("rb") as file:
                self._imports |= {(Import(name.decode()), None) for name in _PICKLED_NAME.findall(file.read(2**16))}
        elif (suffix in _SETTINGS and size < 2**16) or (suffix in _PROGRAMS and size < 8 * limits.MEGABYTE):
            words = {word for word in _WORD.findall(place.real.read_bytes()) if b"." in word and len(word) < 200}
            endings = ("", ".js", "/index.js") if suffix.endswith("js") else ("",)
            for path in sorted(word.decode(errors="replace") + ending for word in words for ending in endings):
                self._data.take(Mention(path, Use.NAMED), self._folders(place), [])
