"""Sees whether a bot draws any luck while it loads."""

import functools
import os
import random
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Self

from croprl_league.runner.guest.seeding import KINDS, Generators

_GO_BETWEENS = ("random", "secrets", "uuid", __name__.partition(".")[0])
_ONLY_FOR_NAMES = ("tempfile", "numba", "llvmlite", "multiprocessing")  # what these draw reaches no decision


class LuckWatch:
    """A generator that the bot seeds with a number of its own holds no luck: it is the same in every game."""

    def __init__(self, generators: Generators) -> None:
        self._generators, self._undo = generators, ExitStack()
        self._seeded: dict[str, Any] = {}  # the state of each generator that still has the game's seed
        self._drawn = False

    def drawn(self) -> bool:
        return self._drawn or any(map(self._moved, self._seeded))

    def __enter__(self) -> Self:
        self._generators.on_seeded = self._watch_generator
        self._before(os, "urandom", self._note_entropy)
        self._before(random, "_urandom", self._note_entropy)
        self._before(random.Random, "seed", lambda _, a=None, *__, **___: a is None and self._note_entropy())
        return self

    def __exit__(self, *_: object) -> None:
        self._generators.on_seeded = None
        self._undo.close()
        for name in KINDS.keys() & sys.modules.keys() - self._seeded.keys():
            self._generators.self_seeded[name] = KINDS[name].state(sys.modules[name])

    def _moved(self, name: str) -> bool:
        return bool(KINDS[name].state(sys.modules[name]) != self._seeded[name])

    def _watch_generator(self, name: str, module: Any) -> None:
        def note_seeding(*given: Any, **named: Any) -> None:
            seed = next(iter((*given, *named.values())), None)
            self._drawn |= seed is None or (name in self._seeded and self._moved(name))
            self._seeded.pop(name, None)

        self._seeded[name] = KINDS[name].state(module)
        self._before(module, KINDS[name].seeder, note_seeding)

    def _note_entropy(self, *_: Any) -> None:
        frame: Any = sys._getframe()
        while (package := str(frame.f_globals.get("__name__")).partition(".")[0]) in _GO_BETWEENS and frame.f_back:
            frame = frame.f_back
        self._drawn |= package not in _ONLY_FOR_NAMES

    def _before(self, owner: Any, name: str, note: Callable[..., Any]) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def watched(*given: Any, **named: Any) -> Any:
            if self._generators.on_seeded:  # the bot may have kept this function
                note(*given, **named)
            return original(*given, **named)

        setattr(owner, name, watched)
        self._undo.callback(setattr, owner, name, original)
