"""Chooses the data files that a mention of a path stands for."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice, takewhile

from croprl_league.runner.bots.files.folders import walk
from croprl_league.runner.bots.usage.expressions import UNKNOWN
from croprl_league.runner.bots.usage.mentions import Mention, Use
from croprl_league.runner.bots.usage.places import Listings, Place
from croprl_league.runner.bots.usage.selection import Selection, is_replay
from croprl_league.runner.guest.loading import ENTRY

_OWN_FOLDER = re.compile(rf"(/?kaggle_simulations/agent(/+|$)|{UNKNOWN}/+|\./+)*")
_WILD = re.compile(rf"[{UNKNOWN}*?\[]")
_RUNS_CODE = {"exec", "run_path", "spec_from_file_location", "SourceFileLoader", "subprocess", "Popen", "system"}
_LISTS = {"listdir", "scandir", "iterdir", "walk", "glob", "rglob", "iglob"}
_OTHER_BOTS = (".py", ".ipynb", ".tar.gz", ".tgz")
_MOST_LOOKED_AT = 50_000  # files, for one pattern


def relative(text: str) -> str | None:
    """Without whatever stands for the bot's own folder. None for a path elsewhere."""
    text = text.replace("\\", "/")
    path = text[found.end() :] if (found := _OWN_FOLDER.match(text)) else text
    return None if path.startswith(("/", "~")) else path.rstrip("/")


class DataFinder:
    def __init__(self, selection: Selection, listings: Listings, words: set[str]) -> None:
        self._selection, self._listings, self._words = selection, listings, words

    def take(self, mention: Mention, folders: Sequence[Place], fallbacks: Sequence[Place]) -> None:
        """`fallbacks` are tried for a file that none of `folders` has, as in load(DATA, "weights.npy")."""
        path = relative(mention.text)
        if not path or not path.strip(f"{UNKNOWN}*/."):
            return
        found = self._find(path, folders) or [one for one in self._find(path, fallbacks) if os.path.isfile(one.real)]
        for place in found:
            if not os.path.isdir(place.real):
                if not path.endswith(".py") or self._words & _RUNS_CODE:  # or else it is only a rival's name
                    self._selection.take(place)
            elif mention.use is Use.READ and place.inner.parts:
                self._selection.take_all(_without_bots(place), f"{place.inner}/")
        if not found and _WILD.search(path) and self._is_pattern(path, mention.use):
            for folder in folders:
                self._selection.take_all(self._matches(path, folder), path.replace(UNKNOWN, "*"))

    def include(self, pattern: str, folders: Sequence[Place]) -> None:
        """From a comment, so it is taken at its word."""
        pattern = relative(pattern) or UNKNOWN
        found = [place for folder in folders for place in self._walk_matches(pattern, folder)]
        for place in found:
            self._selection.take(place)
        if not found:
            self._selection.notes.add(f"Its comment includes {pattern!r:.100}, but its folder has no such file.")

    def _find(self, path: str, folders: Sequence[Place]) -> list[Place]:
        return [place for folder in folders if (place := self._listings.find(folder, path))]

    def _is_pattern(self, path: str, use: Use) -> bool:
        """Most text with a gap in it is a message or a key."""
        if "*" in path and not self._words & _LISTS:
            return False
        return bool(re.search(r"\.[A-Za-z]\w*$", path) or (use is Use.READ and re.match(r"\w{2}", path)))

    def _matches(self, path: str, folder: Place) -> Iterator[Place]:
        pattern = path.replace(UNKNOWN, "*")
        if not _WILD.search(pattern.partition("/")[0]):  # in a folder that the bot names
            return self._walk_matches(pattern, folder)
        found = [one for one in self._walk_matches(pattern, folder) if not one.real.name.endswith(_OTHER_BOTS)]
        named = [one for one in found if path.startswith(f"{UNKNOWN}.") and one.inner.stem in self._words]
        return (one for one in named or found if not is_replay(one.real) and not _in_other_bot(one, folder))

    def _walk_matches(self, pattern: str, folder: Place) -> Iterator[Place]:
        if exact := self._listings.find(folder, pattern):
            yield from map(exact.below, walk(exact.real)) if os.path.isdir(exact.real) else [exact]
            return
        parts = pattern.split("/")
        fixed = list(takewhile(lambda part: not _WILD.search(part), parts))
        start, rest = self._listings.find(folder, "/".join(fixed)), "/".join(parts[len(fixed) :]).replace("**/", "*")
        if start and not fixed and len(parts) == 1:
            names = self._listings.names(start)
            yield from (start.below(start.real / names[name]) for name in names if fnmatchcase(name, rest))
        elif start and rest:
            for path in islice(walk(start.real), _MOST_LOOKED_AT):
                if fnmatchcase(path.relative_to(start.real).as_posix(), rest):
                    yield start.below(path)


def _without_bots(folder: Place) -> Iterator[Place]:
    return (place for place in map(folder.below, walk(folder.real)) if not _in_other_bot(place, folder.parent))


def _in_other_bot(place: Place, folder: Place) -> bool:
    """Whether a folder between the two has a main.py, and is not a package."""
    between = takewhile(lambda above: above.real != folder.real, place.folders_above())
    return any((above.real / ENTRY).exists() and not (above.real / "__init__.py").exists() for above in between)
