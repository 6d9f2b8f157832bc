"""What a run is to play. With the copies of its bots, it is all that the run needs."""

import hashlib
import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Literal

import msgspec

from croprl_league.errors import InputError
from croprl_league.league.conditions import Conditions
from croprl_league.league.pairing.schedule import PairedGames, RoundRobin
from croprl_league.league.store import Store
from croprl_league.league.tuning.space import Goal
from croprl_league.runner.bots.bot import Bot, is_url, without_login


class Question(msgspec.Struct, frozen=True):
    """What a comparison asks of its first two bots."""

    by: Literal["score", "placing"]
    margin: float  # a smaller difference counts as none
    relative: bool  # whether the margin is a fraction of the second bot's mean


class Permissions(msgspec.Struct, frozen=True):
    """What --env and --trust granted. It is kept only to be compared: a folder can grant nothing."""

    environment: dict[str, str] = {}  # each value's hash
    trusted: list[str] = []  # bots' names

    @classmethod
    def of(cls, bots: Sequence[Bot], salt: int) -> "Permissions":
        variables = sorted(bots[0].environment.items())
        hashes = {name: hashlib.sha256(f"{salt} {value!a}".encode()).hexdigest() for name, value in variables}
        return cls(hashes, [bot.name for bot in bots if bot.trusted])

    def require_again(self, given: "Permissions", folder: Path) -> None:
        if given != self:
            flags = shlex.join(self.flags()) or "no --env or --trust"
            raise InputError(f"{folder} was played with {flags}. Give the same again, with the same values.")

    def flags(self) -> list[str]:
        pairs = [*(("--env", name) for name in self.environment), *(("--trust", name) for name in self.trusted)]
        return [word for pair in pairs for word in pair]


class Plan(msgspec.Struct, frozen=True):
    FACT: ClassVar[str] = "plan"

    conditions: Conditions
    sources: list[str]  # where each bot came from; see `origin`
    digests: list[str]
    episodes: int  # in a comparison, the most pairs of games
    replays: bool
    question: Question | None = None  # only in a comparison
    challengers: int = 0  # in a gauntlet, how many of the first bots each play the rest
    permissions: Permissions = Permissions()
    goal: Goal | None = None  # only in a tuning run

    @property
    def command(self) -> str:
        return "tune" if self.goal else "compare" if self.question else "eval"

    @property
    def games(self) -> int:
        return len(self.schedule())

    def schedule(self) -> RoundRobin | PairedGames:
        if self.question:
            return PairedGames(self.conditions, len(self.sources), self.episodes)
        return RoundRobin(self.conditions, len(self.sources), self.episodes, self.challengers)


def make_plan(
    conditions: Conditions,
    given: Sequence[object],
    bots: Sequence[Bot],
    episodes: int,
    replays: bool,
    question: Question | None = None,
    challengers: int = 0,
) -> Plan:
    sources, digests = list(map(origin, given)), [bot.digest for bot in bots]
    permissions = Permissions.of(bots, conditions.seed)
    return Plan(conditions, sources, digests, episodes, replays, question, challengers, permissions)


def stored_plan(store: Store) -> Plan:
    plan: Plan | None = store.fact(Plan.FACT, Plan)
    if plan is None:
        raise InputError(f"{store.folder} does not hold a run of eval or compare.")
    return plan


def holds_search(store: Store) -> bool:
    """Whether it is a run of tune."""
    return bool((plan := store.fact(Plan.FACT, Plan)) and plan.goal)


def origin(given: object) -> str:
    """What a user gave as a bot, as text that means the same from any folder."""
    if not isinstance(given, str | os.PathLike):
        return f"<{getattr(given, '__name__', getattr(given, 'name', type(given).__name__))}>"
    text = str(given)
    return (without_login(text) if is_url(text) else str(Path(text).absolute())).encode(errors="replace").decode()
