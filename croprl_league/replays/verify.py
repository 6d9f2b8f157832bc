"""Plays a replay's recorded actions again, and confirms that every step follows from them."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec

from croprl_league.errors import InputError, choose
from croprl_league.games import load_game
from croprl_league.games.interface import ACTIVE, FAILED, Episode, Json
from croprl_league.seeds import MAX_SEED
from croprl_league.text import printable

_ABSENT = msgspec.UNSET


class _Failure(msgspec.Struct):
    seat: int
    step: int
    status: str


class _Info(msgspec.Struct):
    seed: Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)]
    settings: Json | None = None  # this and the rest are the league's own
    rules_version: str | None = None
    failures: list[_Failure] = []


class _Secret(msgspec.Struct):
    settings: Json | None = None  # where an episode of Kaggle's own runner keeps them, if its game resolves them


class _Observation(msgspec.Struct):
    overage: float = msgspec.field(name="remainingOverageTime")
    secret: _Secret = msgspec.field(default_factory=_Secret)


class _Move(msgspec.Struct):
    status: str
    observation: _Observation
    action: Any = None


class _Record(msgspec.Struct):
    info: _Info
    steps: list[list[_Move]]


def first_mismatch(replay: Json) -> str | None:
    """None if the replay holds. Failures and thinking time are taken as recorded: only the bots could confirm those."""
    try:
        mismatch = _play_again(replay, msgspec.convert(replay, _Record))
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise InputError(f"The replay can't be played again: {printable(str(error)[:200])}.") from None
    except RecursionError:
        raise InputError("The replay can't be played again: it is nested too deeply.") from None
    return mismatch and printable(mismatch)


def _play_again(replay: Json, record: _Record) -> str | None:
    game, info, players = load_game(replay["name"]), record.info, len(record.steps[0])
    if info.rules_version not in (None, game.version):
        raise InputError(f"The replay was played under rules {info.rules_version!r:.80}, and these are {game.version}.")
    if players not in game.seat_counts:
        raise InputError(f"The replay has {players} seats, which {game.name} does not allow.")
    places = info.settings, record.steps[0][0].observation.secret.settings, replay["configuration"]
    given = next(place for place in places if place is not None)
    if given.get("marketClimate") is not None:  # never a path: a replay may not have this machine's files read
        choose("climate", given["marketClimate"], game.climates)
    settings = game.check_settings({key: value for key, value in given.items() if key != "seed"})
    return next(_mismatches(replay, record, game.start(settings, info.seed, players)), None)


def _mismatches(replay: Json, record: _Record, episode: Episode) -> Iterator[str]:
    failures = record.info.failures
    eventless = not any(seat.get("info") for seat in replay["steps"][0])  # as release 0.1.0 wrote them
    for step, (recorded, moves) in enumerate(zip(replay["steps"], record.steps, strict=True)):
        if step and ACTIVE not in episode.statuses:
            yield f"The game ends at step {step - 1}, but the replay goes on."
        if step:
            # Kaggriculture overwrites a failed seat's status on the last step, so the league's own list counts too.
            failed = {seat: move.status for seat, move in enumerate(moves)}
            failed |= {failure.seat: failure.status for failure in failures if failure.step <= step}
            asked = [seat for seat, status in enumerate(episode.statuses) if status == ACTIVE]
            episode.overage[:] = [move.observation.overage for move in moves]
            episode.step([move.action for move in moves], {s: failed[s] for s in asked if failed[s] in FAILED})
        for seat, (was, now) in enumerate(zip(recorded, episode.state(), strict=True)):
            if eventless and was.get("info") == {}:
                now = now | {"info": {}}
            yield from _differences(was, now, f"Step {step}, seat {seat}: ")
    if ACTIVE in episode.statuses:
        yield f"The replay stops at step {len(record.steps) - 1}, before the game's end."

    yield from _differences(replay["configuration"], episode.configuration, "configuration.")
    final = [{"reward": seat["reward"], "status": seat["status"]} for seat in episode.state()]
    for failure in failures:
        if failure.seat in range(len(final)):
            final[failure.seat] = {"reward": None, "status": failure.status}
    yield from _differences(replay.get("rewards"), [seat["reward"] for seat in final], "rewards.")
    yield from _differences(replay.get("statuses"), [seat["status"] for seat in final], "statuses.")


def _differences(recorded: Any, played: Any, where: str) -> Iterator[str]:
    if recorded == played:
        return
    if isinstance(recorded, list) and isinstance(played, list | tuple):
        recorded, played = dict(enumerate(recorded)), dict(enumerate(played))
    if isinstance(recorded, dict) and isinstance(played, dict):
        for key in played | recorded:
            yield from _differences(recorded.get(key, _ABSENT), played.get(key, _ABSENT), f"{where}{key!s:.80}.")
    else:
        was, now = ("nothing" if value is _ABSENT else f"{value!r:.80}" for value in (recorded, played))
        yield f"{where.rstrip('.')} is recorded as {was}, but playing it again gives {now}."
