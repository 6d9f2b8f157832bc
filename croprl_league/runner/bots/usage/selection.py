"""The files chosen for a bot so far, and the rules that keep others out."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from croprl_league.errors import InputError
from croprl_league.runner import limits
from croprl_league.runner.bots.files.contents import COUNT_LIMIT, SIZE_LIMIT, over_limit, shown
from croprl_league.runner.bots.files.exclusions import exclusion, repository
from croprl_league.runner.bots.usage.places import Place

_REPLAY = re.compile(rb'\{.*"(steps|specification|actTimeout)"\s*:', re.DOTALL)


class Selection:
    def __init__(self, source: str) -> None:
        self._source, self._size = source, 0
        self.places: dict[str, Place] = {}  # by path in the bot
        self.notes: set[str] = set()
        self.unread: list[Place] = []  # chosen, and not yet searched for the names of more

    def take(self, place: Place) -> None:
        """A file that the bot names exactly."""
        if str(place.inner) in self.places or not os.path.isfile(place.real):
            return
        if _leaves(place):
            raise InputError(
                f"{self._source} uses {shown(place.inner)}, which is a link to outside its folder and its repository. "
                "Copy what it points to."
            )
        if reason := _exclusion(place):
            self.notes.add(f"It names {shown(place.inner)}, which is left out, as {reason}.")
            return
        self._size += place.real.stat().st_size
        if self._size > limits.BOT_BYTES or len(self.places) >= limits.BOT_FILES:
            limit = SIZE_LIMIT if self._size > limits.BOT_BYTES else COUNT_LIMIT
            raise over_limit(f"{self._source}, with {shown(place.inner)},", limit)
        self.places[str(place.inner)] = place
        self.unread.append(place)

    def take_all(self, places: Iterable[Place], name: str) -> None:
        """All that a folder or a pattern holds, or none if that is too much: it may be a folder of episodes."""
        chosen, size = [], self._size
        for place in places:
            if str(place.inner) in self.places or not os.path.isfile(place.real):
                continue
            if _leaves(place):
                self.notes.add(f"It names {shown(name)}, where links to outside its folder are left out.")
            elif not _exclusion(place):
                chosen.append(place)
                size += place.real.stat().st_size
            if size > limits.BOT_BYTES or len(chosen) + len(self.places) > limits.BOT_FILES:
                self.notes.add(f"It names {shown(name)}, which is left out, as it is too large for a bot.")
                return
        for place in chosen:
            self.take(place)


def is_replay(path: Path) -> bool:
    if path.name.endswith(".json") and os.path.isfile(path):
        with path.open("rb") as file:
            return bool(_REPLAY.match(file.read(4096)))
    return path.name.endswith(".json.gz")


def _boundary(place: Place) -> Path:
    top = place.top.resolve()
    return repository(top) or top


def _leaves(place: Place) -> bool:
    return not Path(os.path.realpath(place.real)).is_relative_to(_boundary(place))


def _exclusion(place: Place) -> str | None:
    """By its own name, and by that of the file that it links to."""
    top, target = place.top.resolve(), place.real.resolve()
    above_target = top if target.is_relative_to(top) else _boundary(place)
    return exclusion(place.real, place.top) or exclusion(target, above_target)
