"""Replay files: gzipped Kaggle episodes, with what the league knows in `info`."""

import gzip
import io
import json
import uuid
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from croprl_league.config.climates import climate_name
from croprl_league.errors import InputError
from croprl_league.games.interface import Game, Json
from croprl_league.text import printable

FORMAT_VERSION = 1
# Unpacked; reading takes several times as much memory. Eight seats for 19,200 steps take 150 MB, or 380 MB with a forum
# full of English. Dashboards repeat the forum for each seat, so with them only 600 steps fit whatever bots post.
MAX_BYTES = 512 * 2**20


class _Info(msgspec.Struct):
    format_version: int = FORMAT_VERSION


class _Seat(msgspec.Struct):
    observation: Json
    status: str


class _Outline(msgspec.Struct):
    name: str
    configuration: Json
    steps: Annotated[list[Annotated[list[_Seat], msgspec.Meta(min_length=1)]], msgspec.Meta(min_length=1)]
    info: _Info = msgspec.field(default_factory=_Info)


class Outcome(NamedTuple):
    """How one seat's game ended."""

    bot: str
    digest: str
    score: float | None
    status: str
    failure: tuple[int, str] | None  # the step that it failed to answer, and why


def encode(
    game: Game, settings: Json, seed: int, configuration: Json, steps: list[list[Json]], seats: Sequence[Outcome]
) -> bytes:
    info = {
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
    return gzip.compress(msgspec.json.encode(replay | {"steps": steps}), compresslevel=1, mtime=0)


def read_replay(path: Path) -> Json:
    """A .json.gz or .json episode, from the league or from Kaggle's `env.toJSON()`."""
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None


def decode(data: bytes, source: str = "The replay") -> Json:
    try:
        if data.startswith(b"\x1f\x8b"):  # browsers unzip some downloads and keep the name
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
                data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{source} is over {MAX_BYTES // 2**20} MB, the limit for a replay.")
        replay: Json = json.loads(data)
        outline = msgspec.convert(replay, _Outline)
    except InputError:
        raise
    except msgspec.ValidationError as error:
        raise InputError(f"{source} is not a Kaggle episode: {printable(str(error)[:200])}.") from None
    except (OSError, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise InputError(f"{source} is cut off, damaged or not JSON: {printable(str(error)[:200])}.") from None
    if outline.info.format_version > FORMAT_VERSION:
        raise InputError(f"{source} was written by a newer CropRL League. Upgrade to open it.")
    if len({len(step) for step in outline.steps}) != 1:
        raise InputError(f"{source} is not a Kaggle episode: its steps differ in their number of seats.")
    return replay
