"""Why play is paused, and how to go on."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from croprl_league.hosting.competition.seasons import CLOSING, OPEN, Season


class Cause(Enum):
    DISK = auto()
    RULES = auto()
    SIDES = auto()
    BROKEN_GAMES = auto()
    FAULT = auto()


class Notice(NamedTuple):
    cause: Cause
    text: str


BROKEN_GAMES = Notice(
    Cause.BROKEN_GAMES, "Games keep failing through no fault of the bots. They count for nothing, and are tried again."
)
FAULT = Notice(Cause.FAULT, "Play is paused by a fault, and will be tried again. The server's log says more.")


def low_disk(problem: str) -> Notice:
    return Notice(Cause.DISK, f"Play is paused. {problem} To go on, free some space or lower the replay_mb setting.")


def other_rules(season: Season, version: str) -> Notice | None:
    if version == season.rules_version:
        return None
    what = season.name if season.state == OPEN else f"The final round of {season.name}"
    way = "Close the season, or go back" if season.state == OPEN else "To finish it, go back"
    text = f"{what} began under rules {season.rules_version}, and these are {version}. {way} to the old version."
    return Notice(Cause.RULES, f"Play is paused. {text}")


def too_few_sides(season: Season, sides: Iterable[int]) -> Notice | None:
    count, needed = len(set(sides)), max(2, season.players)
    if count >= needed:
        return None
    ways = {
        OPEN: ", or wait for more teams to submit",
        CLOSING: ", or set a new deadline so that more teams can submit",
    }
    return Notice(
        Cause.SIDES,
        f"Play is paused. A game needs {needed} teams or house players with an active bot, and there are {count}. "
        f"To go on, the organiser can enable a team or a bot that is disabled{ways.get(season.state, '')}.",
    )
