"""One seat's decisions in a replay, and what each of its options was worth on what it knew then."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from croprl_league.config.packing import unopened_game
from croprl_league.games.croprl.actions import read_action
from croprl_league.replays.replay import Replay
from croprl_league.rl.lookahead import Futures
from croprl_league.rl.review.almanac import Almanac
from croprl_league.rl.review.compiled import playouts
from croprl_league.rl.review.compiled.playouts import FARMERS_CHOICE
from croprl_league.rl.review.neighbours import Neighbours
from croprl_league.sim import names
from croprl_league.sim.state import Array

Moves = tuple[int, ...]  # one for each of the coming slots, after which the farmer takes over

# Futures end after this many months, and up to 11 more. So no place in the calendar gains by where they are cut off.
_SHORTEST_FUTURE = 9


@dataclass(frozen=True)
class Decision:
    step: int
    seen: Any  # the observation
    played: int
    ends_month: bool  # so whatever was left undone stayed undone
    neighbours: Neighbours

    @property
    def as_played(self) -> Moves:
        return (self.played, *[names.WAIT] * (self.seen.slots_left - 1 if self.ends_month else 0))


def decisions(replay: Replay, seat: int) -> Iterator[Decision]:
    neighbours, configuration = Neighbours.unknown(replay.seats), replay.configuration
    after = replay.observation(0, seat)
    for step in range(len(replay)):
        if not replay.was_asked(step, seat) or any(one.seat == seat and one.step <= step for one in replay.failures):
            return
        seen, played, after = after, read_action(replay.action(step, seat)).id, replay.observation(step + 1, seat)
        yield Decision(step, seen, played, after.months_elapsed > seen.months_elapsed or after.done, neighbours)
        sales = {one["crop"]: one["tons"] for one in replay.events(step, seat) if one["kind"] == "sold"}
        neighbours = neighbours.after(seen, after, sales, configuration)


def with_plans(samples: int) -> Array:
    """In half of the futures the farmers plan the year, and in the others they don't."""
    return np.arange(samples) // 12 % 2 == 0


class Judge:
    def __init__(self, configuration: Any, seats: int, seat: int, stores: bool = True) -> None:
        """`stores` is whether the bot knows how to use its store."""
        self._configuration, self._seat, self._stores = configuration, seat, stores
        self._almanac = Almanac(unopened_game(configuration, seats)[0])

    def scores(self, decision: Decision, options: Sequence[Moves], samples: int, seed: int) -> tuple[Array, int]:
        """(options, samples): the seat's score in each future. And what the farmer would have done."""
        seen, seat, rng = decision.seen, self._seat, np.random.default_rng([seed, decision.step])
        games = Futures.from_observation(seen, self._configuration, samples, int(rng.integers(2**53))).games
        ends = np.minimum(
            seen.months_elapsed + _SHORTEST_FUTURE + np.arange(samples) % 12, games["rules"]["max_months"]
        )
        games["rules"]["max_months"] = ends
        almanacs = self._almanac.pages(seen.months_elapsed, ends, with_plans(samples), seen.inflation_factor)
        habits = decision.neighbours.habits(samples, rng)
        decision.neighbours.stock(games, seat, habits)
        habits["stores"][:, seat], habits["taste"][:, seat] = self._stores, 1.0
        moves = np.full((len(options), max(map(len, options))), FARMERS_CHOICE)
        scores = np.empty((len(options), samples))
        for row, option in zip(moves, options, strict=True):
            row[: len(option)] = option
        playouts.play_options(games, seat, moves, almanacs, habits, games[:1].copy(), scores)
        return scores, playouts.farmers_choice(games, seat, almanacs, habits)
