"""What happened in a step, as the rules tell it. Nothing here affects the game.

Every rule takes None for a journal, and is then compiled with no trace of one.
"""

from typing import Any, TypeAlias

from croprl_league.sim.compiling import rule
from croprl_league.sim.names import LEDGER_LINES, MAX_FARMS
from croprl_league.sim.state import record

Journal: TypeAlias = Any  # a record of JOURNAL, or None

# Each kind of event, and what its values mean. `about` is a crop's id, or a refusal's.
EVENT_VALUES = {
    "planted": (),
    "harvested": ("tons",),
    "stored": ("tons",),
    "queued": ("tons",),
    "sold": ("tons", "price"),
    "spoiled": ("tons", "spot"),
    "rotting": (),
    "refused": (),
    "bankrupt": ("cash",),
    "month_ended": ("rain",),
    "cleared": ("tons", "price", "spot", "backlog"),
    "shock": ("change",),
    "hype": ("phase",),
}
PLANTED, HARVESTED, STORED, QUEUED, SOLD, SPOILED, ROTTING, REFUSED, BANKRUPT = range(9)  # of one farm
MONTH_ENDED, CLEARED, SHOCK, HYPE = range(9, 13)  # of the village

# Compiled code checks no index. A farm has at most 3 events from its action, 2 from ageing, 3 from the last month's
# sale of everything, 6 payments and a bankruptcy. The village has the rain, 6 clearings, 3 hypes and a shock.
_MOST_EVENTS = 15 * MAX_FARMS + 11

EVENT = record(integers="kind seat about", first="f8", second="f8", third="f8", fourth="f8")
JOURNAL = record(
    integers="length seat",  # seat: the farm that the rules are at
    events=(EVENT, _MOST_EVENTS),  # of the latest step
    ledgers=("f8", (MAX_FARMS, len(LEDGER_LINES))),  # of the whole game
)


@rule
def turn_to(journal: Journal, seat: int) -> None:
    if journal is not None:
        journal.seat = seat


@rule
def note(
    journal: Journal,
    kind: int,
    about: int,
    first: float = 0.0,
    second: float = 0.0,
    third: float = 0.0,
    fourth: float = 0.0,
) -> None:
    if journal is not None:
        event = journal.events[journal.length]
        event.kind, event.seat, event.about = kind, journal.seat, about
        event.first, event.second, event.third, event.fourth = first, second, third, fourth
        journal.length += 1
