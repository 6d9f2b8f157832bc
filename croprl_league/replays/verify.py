"""Confirms that every step of a replay follows from its recorded actions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.interface import ACTIVE, DONE, Episode, Json
from croprl_league.replays.replaying import played_again
from croprl_league.text import printable

if TYPE_CHECKING:
    from croprl_league.replays.replay import Replay

_ABSENT = msgspec.UNSET
_OUTCOME = ("action", "reward", "status", "info")  # in an entry of `steps`, these belong to the step before


def first_mismatch(replay: "Replay") -> str | None:
    """None if the replay holds. Failures and thinking time are taken as recorded: only the bots could confirm those."""
    try:
        mismatch = next(_mismatches(replay), None)
    except RecursionError:
        raise InputError("The replay can't be played again: it is nested too deeply.") from None
    return mismatch and printable(mismatch)


def _mismatches(replay: "Replay") -> Iterator[str]:
    ignored = load_game(replay.game).incidental_keys
    eventless = not any(seat.get("info") for seat in replay.entry(0))  # as release 0.1.0 wrote them
    for index, episode in enumerate(played_again(replay)):
        for seat, (was, now) in enumerate(zip(replay.entry(index), episode.state(), strict=True)):
            if eventless and was.get("info") == {}:
                now = now | {"info": {}}
            for key in now | was if was != now else ():
                where = f"Step {max(0, index - (key in _OUTCOME))}, seat {seat}: {key:.80}."
                yield from _differences(was.get(key, _ABSENT), now.get(key, _ABSENT), where, ignored)
    if index < len(replay):
        yield f"The game ends at step {index}, but the replay goes on."
    if ACTIVE in episode.statuses:
        yield f"The replay stops at step {index}, before the game's end."
    for key, played in ({"configuration": episode.configuration} | _result(replay, episode)).items():
        yield from _differences(replay.header.get(key), played, f"{key}.", ignored)


def _result(replay: "Replay", episode: Episode) -> Json:
    final = [(seat["reward"], seat["status"]) for seat in episode.state()]
    if "failures" in replay.header.get("info", {}):  # the league's own, in which all but a forfeit have a score
        failed = {one.seat: (None, one.status) for one in replay.failures}
        final = [failed.get(seat, (reward or 0, DONE)) for seat, (reward, _) in enumerate(final)]
    return {"rewards": [reward for reward, _ in final], "statuses": [status for _, status in final]}


def _differences(recorded: Any, played: Any, where: str, ignored: frozenset[str]) -> Iterator[str]:
    if recorded == played:
        return
    if isinstance(recorded, list) and isinstance(played, list | tuple):
        recorded, played = dict(enumerate(recorded)), dict(enumerate(played))
    if isinstance(recorded, dict) and isinstance(played, dict):
        for key in (key for key in played | recorded if key not in ignored):
            values = recorded.get(key, _ABSENT), played.get(key, _ABSENT)
            yield from _differences(*values, f"{where}{key!s:.80}.", ignored)
    else:
        was, now = ("nothing" if value is _ABSENT else f"{value!r:.80}" for value in (recorded, played))
        yield f"{where.rstrip('.')} is recorded as {was}, but playing it again gives {now}."
