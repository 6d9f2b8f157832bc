"""The benchmark's tasks. Their settings, opponents and reference scores are data, frozen with the suite's version."""

import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from croprl_league.errors import choose
from croprl_league.runner.bots.record import Bot, make_bot
from croprl_league.runner.guest.loading import ENTRY

VERSION = 1
TASKS_FILE, BOTS_FILE = (
    Path(__file__).with_name(f"tasks-{VERSION}.json"),
    Path(__file__).with_name(f"bots-{VERSION}.zip"),
)
REFERENCE = "champion"


class Task(msgspec.Struct, frozen=True):
    """A bot takes every seat that the opponents leave. The lists of scores have one for each seed."""

    name: str
    seats: int
    settings: dict[str, Any]  # checked, with a copy of their climate
    opponents: list[str]
    seeds: list[int]
    idle: list[float] = []  # of a bot that only waits
    reference: list[float] = []

    @property
    def copies(self) -> int:
        return self.seats - len(self.opponents)

    def opponent_bots(self) -> list[Bot]:
        return [frozen_bot(name) for name in self.opponents]

    def settings_under(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """With a user's own on top. A climate of theirs replaces the task's."""
        hidden = {"marketClimate", "customClimate"} if given.keys() & {"marketClimate", "customClimate"} else set()
        return {key: value for key, value in self.settings.items() if key not in hidden} | dict(given)


class Suite(msgspec.Struct, frozen=True):
    full: list[Task]
    quick: list[Task]


@cache
def suite() -> Suite:
    return msgspec.json.decode(TASKS_FILE.read_bytes(), type=Suite)


def task_names() -> list[str]:
    """Those of the full suite, then those of the quick one."""
    return [task.name for task in suite().full + suite().quick]


def task_named(name: object) -> Task:
    return (suite().full + suite().quick)[task_names().index(choose("task", name, task_names()))]


@cache
def frozen_bots() -> dict[str, bytes]:
    with zipfile.ZipFile(BOTS_FILE) as archive:
        return {Path(name).stem: archive.read(name) for name in archive.namelist()}


def frozen_bot(name: str) -> Bot:
    return make_bot(name, {ENTRY: frozen_bots()[name]}, f"{name}.py")
