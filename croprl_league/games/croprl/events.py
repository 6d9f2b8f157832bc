"""The simulator's journal as a replay holds it.

What followed the answers of step k is in `steps[k + 1]`: a farm's events in its own `info`, and the village's in
seat 0's, as Kaggle keeps all that is shared.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from croprl_league.games.interface import Json
from croprl_league.sim import events, names
from croprl_league.sim.state import Array

FARM_KEY, VILLAGE_KEY = "events", "village_events"
OPENED: Json = {"kind": "opened", "crops": list(names.CROP_NAMES[1:])}  # by id, from 1

Told: TypeAlias = list[tuple[int | None, Json]]  # each event with its seat, or None for the village

_KINDS = tuple(events.EVENT_VALUES.items())


def from_journal(journals: Array, complaints: Mapping[int, str]) -> Told:
    """`journals` is a batch of one."""
    told: Told = []
    for kind, seat, about, *values in journals["events"][0, : journals["length"].item()].tolist():
        name, keys = _KINDS[kind]
        event: Json = {"kind": name}
        if kind == events.REFUSED:
            event["reason"], event["message"] = names.REFUSAL_NAMES[about], complaints[seat]
        elif about:
            event["crop"] = names.CROP_NAMES[about]
        event.update(zip(keys, values, strict=False))
        if kind == events.HYPE:
            event["phase"] = names.HYPE_PHASE_NAMES[int(event["phase"])]
        told.append((seat if kind < events.MONTH_ENDED else None, event))
    return told


def infos(told: Told, players: int) -> list[Json]:
    """Each seat's `info`."""
    by_seat: list[Json] = [{} for _ in range(players)]
    for seat, event in told:
        by_seat[seat or 0].setdefault(VILLAGE_KEY if seat is None else FARM_KEY, []).append(event)
    return by_seat


def recorded(state: Sequence[Json]) -> Told:
    """The events in one entry of a replay's `steps`."""
    told: Told = [(seat, event) for seat, one in enumerate(state) for event in one["info"].get(FARM_KEY, ())]
    return told + [(None, event) for event in state[0]["info"].get(VILLAGE_KEY, ())]
