"""What a match is, and what comes of it."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import msgspec

from croprl_league.games.interface import Json
from croprl_league.runner import limits

Entrant = TypeVar("Entrant")


@dataclass(frozen=True)
class Match(Generic[Entrant]):
    """One game to play. Its bots are `Bot`s for an executor, and `Snapshot`s once they are on a worker's disk."""

    game: str
    settings: Json  # checked
    seed: int
    bots: tuple[Entrant, ...]  # in seat order
    replay: bool = True
    inspect: bool = False  # also measure memory, and note what plain env.run would do differently
    load_once: bool = True  # false where bots may be hostile: see "Loading once" in docs/running-bots.md
    patience: float | None = None  # seconds of thinking after which a bot yields the cores to other games
    notes_bytes: int = limits.NOTES_BYTES  # for each seat


class Failure(msgspec.Struct, frozen=True):
    step: int  # of the observation that the bot failed to answer
    message: str  # one line, safe to show


class SeatResult(msgspec.Struct):
    bot: str
    digest: str
    score: float | None  # None after a failure, which ranks below any score
    status: str  # DONE, or the first of ERROR, TIMEOUT and INVALID
    failure: Failure | None = None
    slowest_step: float = 0.0  # seconds
    illegal: dict[str, int] = {}  # actions, by reason
    accounts: dict[str, dict[str, float]] = {}  # see Episode.accounts
    log: str = ""
    peak_memory: int = 0  # bytes; only with Match.inspect
    caveats: list[str] = []  # only with Match.inspect
    hidden_variables: list[str] = []  # that it read, and that are set outside its sandbox
    seconds: float = 0.0  # all that it was charged for, loading included
    moves: int = 0  # steps at which it was asked
    refused_moves: int = 0  # of those, the ones that the game complained of
    warning: str = ""  # about how its file is written
    fallbacks: dict[str, int] = {}  # answers that it called stand-ins, by reason: see croprl_league.annotate
    prompt_tokens: int = 0
    completion_tokens: int = 0
    notes: int = 0  # how many of its answers had one


class Result(msgspec.Struct):
    seed: int
    climate: str
    steps: int
    seats: list[SeatResult]
    replay: bytes | None = None  # gzipped


class Probe(msgspec.Struct):
    """What loading a bot showed."""

    error: str = ""  # why it won't load
    entry: str = ""  # the name of the callable that plays
    warning: str = ""
    habits: list[str] = []  # see guest/survey.py
    log: str = ""
    hidden_variables: list[str] = []
