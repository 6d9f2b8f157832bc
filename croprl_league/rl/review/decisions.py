"""One seat's decisions in a replay, each with what the seat had learnt by then."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from croprl_league.config.packing import unopened_game
from croprl_league.games.croprl.actions import read_action
from croprl_league.replays.replay import Replay
from croprl_league.rl.review.beliefs import Beliefs
from croprl_league.rl.review.compiled.records import UNDECIDED
from croprl_league.rl.review.crop_table import crop_table_of
from croprl_league.rl.review.neighbours import Neighbours
from croprl_league.rl.review.styles import Style
from croprl_league.sim import names

Moves = tuple[int, ...]  # one for each of the coming slots, after which the farmer takes over
PLANTINGS = names.PLANT_ACTIONS[1:]


@dataclass(frozen=True)
class Decision:
    step: int
    seen: Any  # the observation
    played: int
    ends_month: bool  # so whatever was left undone stayed undone
    beliefs: Beliefs
    sows: int  # the crop that it put in its empty field later that month, FALLOW for none, or UNDECIDED

    @property
    def slots(self) -> Moves:
        """Those that a month didn't use are waits."""
        return (self.played, *[names.WAIT] * (self.seen.slots_left - 1 if self.ends_month else 0))


def decisions(replay: Replay, seat: int) -> list[Decision]:
    configuration, steps = replay.configuration, list(_steps(replay, seat))
    table = crop_table_of(unopened_game(configuration, replay.seats)[0])
    neighbours, styles = Neighbours(configuration, replay.seats, table["tons"][0]), [Style()] * replay.seats
    stores, made = any(played == names.SELL_INVENTORY for *_, played in steps), []
    for seen, after, played in steps:
        beliefs = Beliefs(seen, configuration, table, neighbours, styles, stores)
        ends_month = after.months_elapsed > seen.months_elapsed or after.done
        made.append(Decision(seen.step, seen, played, ends_month, beliefs, _later_sowing(steps[seen.step :])))
        for farm, (was, now) in enumerate(zip(seen.farms, after.farms, strict=True)):
            if was.active and not was.active_crop_type and (now.active_crop_type or ends_month) and beliefs.may_plant:
                styles[farm] = styles[farm].after(beliefs.reasons(farm), now.active_crop_type, seen.months_elapsed)
        sales = {one["crop"]: one["tons"] for one in replay.events(seen.step, seat) if one["kind"] == "sold"}
        neighbours.watch(seen, after, sales)
    return made


def _later_sowing(steps: list[tuple[Any, Any, int]]) -> int:
    """A move that is not a planting must not get the credit for a better choice of crop after it."""
    now, _, played = steps[0]
    if now.active_crop_type or played in PLANTINGS:
        return UNDECIDED
    return int(next((after.active_crop_type for _, after, _ in steps if after.months_elapsed > now.months_elapsed), 0))


def _steps(replay: Replay, seat: int) -> Iterator[tuple[Any, Any, int]]:
    """What it saw, what it saw next, and its action."""
    after = replay.observation(0, seat)
    for step in range(len(replay)):
        if not replay.was_asked(step, seat) or any(one.seat == seat and one.step <= step for one in replay.failures):
            return
        seen, after = after, replay.observation(step + 1, seat)
        yield seen, after, read_action(replay.action(step, seat)).id
