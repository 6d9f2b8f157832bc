"""Replays as a table: a row for each step and seat, with what it saw, what it answered and what followed.

Nested values stay JSON text, cut straight from the file. Parsing and writing them again would take most of the time.
"""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
from msgspec import Raw
from msgspec.structs import astuple

from croprl_league.errors import InputError
from croprl_league.games.interface import ACTIVE, Json
from croprl_league.games.visibility import visible
from croprl_league.replays.replay import Replay
from croprl_league.text import printable

FORMAT_VERSION = 1

_NULL = Raw(b"null")
_SCALARS = {"integer": int, "number": float, "boolean": bool, "string": str}
_ARROW = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}


class _Info(msgspec.Struct, gc=False):
    events: Raw = _NULL
    village_events: Raw = _NULL


def step_tables(replays: Iterable[tuple[str, Replay]]) -> Iterator[pa.Table]:
    """A table for each named replay, all with the same columns."""
    layout = None
    for name, replay in replays:
        layout = layout or _Layout(replay)
        if replay.game != layout.game:
            raise InputError(f"{replay.source} is not of {printable(layout.game)}. Export one game at a time.")
        try:
            yield layout.table(name, replay.with_events())
        except (msgspec.MsgspecError, pa.ArrowException, OverflowError, UnicodeError, RecursionError) as error:
            raise InputError(f"{replay.source} doesn't fit the table: {printable(str(error)[:200])}.") from None


class _Layout:
    """The observation's columns, from the game's schema and its first replay."""

    def __init__(self, first: Replay) -> None:
        self.game = first.game
        seen = [seat["observation"] for index in {0, len(first) // 2, len(first)} for seat in first.entry(index)]
        fields: Json = {key: {} for observation in seen for key in observation} | first.observation_schema
        self._fields = {key: field for key, field in fields.items() if not field.get("hidden")}
        self._kinds = [_kind(field, [each.get(key) for each in seen]) for key, field in self._fields.items()]
        members = [
            (f"_{at}", kind | None, None) if kind else (f"_{at}", Raw, _NULL) for at, kind in enumerate(self._kinds)
        ]
        names = {f"_{at}": key for at, key in enumerate(self._fields)}
        observation = msgspec.defstruct("Observation", members, rename=names, gc=False)
        parts = [("action", Raw, _NULL), ("reward", float | None, None), ("info", _Info | None, None)]
        seat: Any = msgspec.defstruct("Seat", [("observation", observation), ("status", str), *parts], gc=False)
        self._decode = msgspec.json.Decoder(list[seat]).decode

    def table(self, name: str, replay: Replay) -> pa.Table:
        seats = [seat for text in replay.step_texts for seat in self._decode(text)]  # by step, and then by seat
        count, first = replay.seats, [astuple(seat.observation) for seat in seats[:: replay.seats]]
        asked = np.flatnonzero([seat.status == ACTIVE for seat in seats[:-count]])
        step, place = np.divmod(asked, count)
        before, after = ([seats[at] for at in (asked + offset).tolist()] for offset in (0, count))
        score, earlier = (np.array([seat.reward for seat in each], float) for each in (after, before))
        own = [astuple(seat.observation) for seat in before]
        columns = {
            "replay": _repeated([name], np.zeros_like(step)),
            "step": step,
            "seat": place,
            "bot": _repeated(replay.bots, place),
            "action": _texts(seat.action for seat in after),
            "reward": pa.array(score - np.nan_to_num(earlier), from_pandas=True),
            "score": pa.array(score, from_pandas=True),
            "status": pa.array([seat.status for seat in after], pa.string()),
            "events": _texts(seat.info.events if seat.info else _NULL for seat in after),
            "village_events": _repeated(
                _texts(seat.info.village_events if seat.info else _NULL for seat in seats[count::count]), step
            ),
            "final_score": pa.array(replay.scores, pa.float64()).take(place),
        }
        for at, ((key, field), kind) in enumerate(zip(self._fields.items(), self._kinds, strict=True)):
            values = map(itemgetter(at), first if field.get("shared") else own)
            if _has_private_parts(field):
                values = map(_seen_text, values, (first[one][at] for one in step), [field] * len(step))
            array = pa.array(list(values), _ARROW[kind]) if kind else _texts(values)
            columns[f"obs_{key}"] = (
                (array.take(step) if kind else _repeated(array, step)) if field.get("shared") else array
            )
        return pa.table(columns, metadata={"format_version": str(FORMAT_VERSION), "game": self.game})


def _kind(field: Json, samples: list[Any]) -> Any:
    """The scalar type of a field, or None for JSON text. Some of Kaggle's games don't keep to their schemas."""
    names = [name for name in np.ravel(field.get("type", [])).tolist() if name != "null"]
    kind = _SCALARS.get(names[0]) if len(names) == 1 else None
    fits = {type(None), kind, int if kind is float else kind}
    return kind if all(type(sample) in fits for sample in samples) else None


def _texts(values: Iterable[Raw]) -> pa.Array:
    return pa.array(list(map(bytes, values)), pa.binary()).cast(pa.string())


def _repeated(values: Any, indices: np.ndarray) -> pa.Array:
    """Text that many rows share is held once."""
    return pa.DictionaryArray.from_arrays(indices.astype(np.int32), pa.array(values, pa.string()))


def _has_private_parts(field: Json) -> bool:
    """Whether `visible` would change anything inside this field."""
    parts = () if field.get("shared") else field.get("properties", {}).values()
    return any(part.get("hidden") or part.get("shared") or _has_private_parts(part) for part in parts)


def _seen_text(own: Raw, first: Raw, field: Json) -> Raw:
    mine, shared = (msgspec.json.decode(text, type=Json | None) or {} for text in (own, first))
    return Raw(msgspec.json.encode(visible(mine, shared, field["properties"])))
