"""A batch of games and their feature vectors: the core that every adapter wraps."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from croprl_league.config.resolve import check_settings
from croprl_league.errors import InputError
from croprl_league.rl.compiled import stepping
from croprl_league.rl.compiled.layout import FEATURE_COUNT
from croprl_league.rl.envs.schedule import Schedule, Seed, whole_number
from croprl_league.sim.names import ACTION_COUNT, MAX_FARMS
from croprl_league.sim.state import GAME, Array

MAX_GAMES = 2**20


class Step(NamedTuple):
    """New arrays each time, so a caller may keep them."""

    seen: Array  # (n, players, features) float32
    masks: Array  # (n, players, actions) bool
    rewards: Array  # (n, players) float64
    terminated: Array  # (n, players) bool
    truncated: Array  # (n, players) bool
    over: Array  # (n,) bool


def blank_step(count: int, players: int) -> Step:
    seats = count, players
    return Step(
        np.empty((count, players, FEATURE_COUNT), np.float32),
        np.empty((count, players, ACTION_COUNT), bool),
        np.zeros(seats),
        np.zeros(seats, bool),
        np.zeros(seats, bool),
        np.zeros(count, bool),
    )


def observe(games: Array) -> tuple[Array, Array]:
    """The features and masks of any games."""
    step, months = blank_step(len(games), games["players"][0]), np.empty((len(games), FEATURE_COUNT), np.float32)
    stepping.observe_games(games, months, np.arange(len(games)), step.seen, step.masks)
    return step.seen, step.masks


def scores(games: Array, which: Array) -> Array:
    out = np.empty((len(which), games["players"][0]))
    stepping.score_games(games, which, out)
    return out


def checked_actions(actions: Any, shape: tuple[int, ...]) -> Array:
    """Compiled code checks no bounds, so this must. An id that names no action is the game's to punish."""
    try:
        chosen = np.asarray(actions)
    except ValueError:
        raise InputError(f"Actions are ragged, but must be integers of shape {shape}.") from None
    if chosen.shape != shape or chosen.dtype.kind not in "iu":
        raise InputError(f"Actions are {chosen.dtype} of shape {chosen.shape}, but must be integers of shape {shape}.")
    return np.require(chosen, np.int64, ["C", "A", "W"])


class Games:
    """Games that start when told to. One that has ended stays as it is, with rewards of 0."""

    def __init__(self, count: int, players: int, configuration: Mapping[str, Any] | None, threads: int = 1) -> None:
        self.count = whole_number("num_envs", count, 1, MAX_GAMES)
        self.players = whole_number("players", players, 1, MAX_FARMS)
        self.settings = check_settings(configuration)
        self.records = np.zeros(self.count, GAME)
        self.seeds = np.zeros(self.count, np.int64)
        self.started = False
        self._threads = min(whole_number("threads", threads, 0, 1024) or os.cpu_count() or 1, self.count)
        self._schedule = Schedule(self.count, self.players, self.settings)
        self._months = np.zeros((self.count, FEATURE_COUNT), np.float32)

    def reset(self, seed: Seed) -> Step:
        step = blank_step(self.count, self.players)
        self.restart(np.arange(self.count), step, seed)
        self.started = True
        return step

    def restart(self, which: Array, step: Step, seed: Seed = None) -> None:
        """Start the next game in these places, and write its features and masks into `step`."""
        if seed is not None:
            self._schedule.restart(which, seed)
        seeds, curves = self._schedule.take(which)
        self.seeds[which] = seeds
        stepping.restart_games(self.records, which, self._schedule.template, seeds, curves)
        stepping.observe_games(self.records, self._months, which, step.seen, step.masks)

    def step(self, chosen: Array) -> Step:
        """`chosen` must be (count, players) of int64."""
        if not self.started:
            raise InputError("Call reset() before step().")
        step = blank_step(self.count, self.players)
        if self._threads == 1:
            stepping.advance_games(self.records, self._months, chosen, *step)
            return step
        size, arrays = -(-self.count // self._threads), (self.records, self._months, chosen, *step)
        mine, *others = ([array[start : start + size] for array in arrays] for start in range(0, self.count, size))
        jobs = [_workers(self._threads - 1, os.getpid()).submit(stepping.advance_games, *part) for part in others]
        stepping.advance_games(*mine)
        for job in jobs:
            job.result()
        return step


@cache
def _workers(count: int, process: int) -> ThreadPoolExecutor:
    """A pool for each process, because threads don't survive a fork."""
    return ThreadPoolExecutor(count, "croprl")
