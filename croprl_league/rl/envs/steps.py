"""The arrays that a step of a batch gives."""

import math
import weakref
from collections import deque
from typing import NamedTuple

import numpy as np

from croprl_league.rl.compiled import stepping
from croprl_league.rl.compiled.layout import widths
from croprl_league.sim.state import Array

MAX_GAMES = 2**20
_WORTH_RECYCLING = 2**20  # floats


class Step(NamedTuple):
    """New arrays each time, so a caller may keep them."""

    seen: Array  # (n, watched, features) float32
    masks: Array  # (n, watched, actions) bool
    rewards: Array  # (n, learners) float64
    terminated: Array  # (n, learners) bool
    truncated: Array  # (n, learners) bool
    over: Array  # (n,) bool


class BlankSteps:
    """Makes steps of one shape. The `watched` seats are the learners, and any opponents that need features too."""

    def __init__(self, count: int, learners: int, watched: int, forum: bool = False) -> None:
        features, actions = widths(forum)
        self._seen, self._masks, self._seats = (count, watched, features), (count, watched, actions), (count, learners)
        self._floats = math.prod(self._seen)
        self._spare = deque[Array](maxlen=2)

    def new(self) -> Step:
        seats = self._seats
        seen = np.empty(self._seen, np.float32) if self._floats < _WORTH_RECYCLING else self._recycled()
        flags = np.zeros(seats, bool), np.zeros(seats, bool), np.zeros(seats[0], bool)
        return Step(seen, np.empty(self._masks, bool), np.zeros(seats), *flags)

    def _recycled(self) -> Array:
        """Fresh pages cost more than a step does. Memory comes back once the caller has dropped every view of it."""
        memory = self._spare.pop() if self._spare else np.empty(self._floats, np.float32)
        lent = np.frombuffer(memory.data, np.float32)  # views of this keep it alive, where they would skip a view
        weakref.finalize(lent, self._spare.append, memory)
        return lent.reshape(self._seen)


def blank_months(count: int) -> Array:
    return np.zeros((count, stepping.MONTH_FEATURES), np.float32)


def observe(games: Array) -> tuple[Array, Array]:
    """The features and masks of every seat of any games."""
    players = games["players"][0]
    step = BlankSteps(len(games), players, players).new()
    stepping.observe_games(games, blank_months(len(games)), np.arange(len(games)), step.seen, step.masks)
    return step.seen, step.masks


def scores(games: Array, which: Array, seats: int) -> Array:
    out = np.empty((len(which), seats))
    stepping.score_games(games, which, out)
    return out
