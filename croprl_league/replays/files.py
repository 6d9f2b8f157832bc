"""The format of replay files, and writing them: gzipped Kaggle episodes, with what the league knows in `info`."""

import gzip
import uuid
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from croprl_league.config.climates import climate_name
from croprl_league.games.interface import Game, Json
from croprl_league.replays.notes import Note

FORMAT_VERSION = 1


class Forfeit(msgspec.Struct):
    seat: int
    step: int  # in a file, this is the entry of `steps` that first shows it: the step after the one not answered
    status: str
    message: str = ""


class _Info(msgspec.Struct):
    seed: int | None = None
    names: list[Any] | None = msgspec.field(default=None, name="TeamNames")
    failures: list[Forfeit] | None = None  # only in the league's own


class Told(msgspec.Struct):
    """A seat's `info` in a step."""

    events: list[Any] = []
    village_events: list[Any] = []


class Field(msgspec.Struct):
    """What a reader takes from the schema of an observation's key."""

    type: str | list[str | None] | None = None
    properties: dict[str, "Field"] = {}


class _Specification(msgspec.Struct):
    observation: dict[str, Json] = {}


class Facts(msgspec.Struct):
    """What a reader takes from outside the steps."""

    info: _Info = msgspec.field(default_factory=_Info)
    specification: _Specification = msgspec.field(default_factory=_Specification)
    rewards: list[float | None] | None = None
    statuses: list[str] | None = None


class Outcome(NamedTuple):
    """How one seat's game ended."""

    bot: str
    digest: str
    score: float | None
    status: str
    failure: tuple[int, str] | None  # the step that it failed to answer, and why


def encode(
    game: Game,
    settings: Json,
    seed: int,
    configuration: Json,
    steps: list[list[Json]],
    seats: Sequence[Outcome],
    game_info: Json | None = None,
    notes: Sequence[Note] = (),
) -> bytes:
    """`game_info` is from `Game.replay_info`."""
    info = (game_info or {}) | {
        "format_version": FORMAT_VERSION,
        "seed": seed,
        "TeamNames": [seat.bot for seat in seats],
        "bot_hashes": [seat.digest for seat in seats],
        "rules_version": game.version,
        "climate": climate_name(settings),
        "settings": {key: value for key, value in settings.items() if key != "seed"},
        "failures": [
            {"seat": index, "step": seat.failure[0] + 1, "status": seat.status, "message": seat.failure[1]}
            for index, seat in enumerate(seats)
            if seat.failure
        ],
    }
    replay = game.replay_header() | {"id": str(uuid.uuid4()), "info": info, "configuration": configuration}
    replay["rewards"] = [seat.score for seat in seats]
    replay["statuses"] = [seat.status for seat in seats]
    if notes:
        replay["notes"] = sorted(notes, key=lambda note: (note.step, note.seat))
    return compress(msgspec.json.encode(replay | {"steps": steps}))


def compress(text: bytes) -> bytes:
    return gzip.compress(text, compresslevel=1, mtime=0)  # see reading.MAX_RATIO
