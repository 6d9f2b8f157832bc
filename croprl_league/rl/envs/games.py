"""A batch of games and their feature vectors: the core that every adapter wraps."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from croprl_league.cores import available_cores
from croprl_league.errors import InputError, whole_number
from croprl_league.games.croprl.actions import read_action
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.rl.bookings import UNBOOKED, note_bookings
from croprl_league.rl.compiled import booking, stepping
from croprl_league.rl.compiled.layout import widths
from croprl_league.rl.envs.actions import plain_action
from croprl_league.rl.envs.bot_tables import BotTables
from croprl_league.rl.envs.opponents import Seating
from croprl_league.rl.envs.schedule import Schedule, Seed
from croprl_league.rl.envs.setups import Setup
from croprl_league.rl.envs.steps import MAX_GAMES, BlankSteps, Step, blank_months
from croprl_league.sim import names
from croprl_league.sim.state import GAME, Array


class Games:
    """Games that start when told to. One that has ended stays as it is, with rewards of 0."""

    def __init__(
        self,
        count: int,
        setup: Setup,
        *,
        forum: bool = False,
        threads: int = 1,
        sandbox: bool = True,
        consecutive_seeds: bool = False,
        keep_episodes: bool = False,  # with their text, even if no bot needs them
    ) -> None:
        self.count = count = whole_number("num_envs", count, 1, MAX_GAMES)
        self.setup, self.forum, self.started = setup, forum, False
        self._schedule = Schedule(count, setup.seats, setup.settings, consecutive_seeds)
        self.records, self.seeds = np.zeros(count, GAME), np.zeros(count, np.int64)
        self._threads = min(whole_number("threads", threads, 0, 1024) or available_cores(), count)
        self._months, self._everywhere = blank_months(count), np.arange(count)
        self._seating = seating = Seating(setup, count)
        self._tables = BotTables(setup, seating.bots, count, sandbox) if seating.bots or keep_episodes else None
        self._talks, self._action_count = forum or seating.reads_forum, widths(forum)[1]
        self._only_arrays = not (setup.pools or self._tables or self._talks)
        self._one_games_actions = np.zeros((1, setup.learners), np.int64)
        self._bookings = np.full((count * self._talks, setup.seats, names.CROP_ROWS), UNBOOKED)
        self._blanks = BlankSteps(
            count, setup.learners, setup.seats if seating.policies else setup.learners, self._talks
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.started &= not self._tables  # which are copied without their games

    def reset(self, seed: Seed, which: Array | None = None) -> Step:
        """Start the next game everywhere, or only in these places."""
        step = self._blanks.new()
        if which is not None:
            self._require_start("resetting only some games")
            self._observe(self._everywhere, step)
        self._schedule.restart(which := self._everywhere if which is None else which, seed)
        self._last = step
        return self.restart(which)

    def restart(self, which: Array) -> Step:
        """Start the next game in these places. Returns the last step, with their features and masks written over."""
        schedule = self._schedule
        schedule.take(which)
        self.seeds[which] = schedule.seeds[which]
        stepping.restart_games(self.records, which, schedule.template, schedule.seeds, schedule.curves)
        if self.setup.pools:
            self._seating.draw(self.records, which)
        if self._tables:
            for place in which.tolist():
                self._tables.start(place, int(self.seeds[place]), self._seating.seated[place].tolist())
        if self._talks:
            self._bookings[which] = UNBOOKED
        self._observe(which, self._last)
        self.started = True
        return self._for_learners()

    def step(self, chosen: Array, said: Sequence[Any] = ()) -> Step:
        """`chosen` must be (count, learners) of int64. It is left as it is."""
        self._require_start("step()")
        if not self._only_arrays:
            chosen = self._with_others(chosen, said)
        self._last = step = self._blanks.new()
        if self._threads == 1:
            stepping.advance_games(self.records, self._months, chosen, *step)
        else:
            _in_parts(self._threads, self.records, self._months, chosen, *step)
        if self._only_arrays:
            return step
        if self._talks:
            booking.observe_bookings(self.records, self._bookings, self._everywhere, step.seen, step.masks)
        return self._for_learners()

    def step_one(self, actions: Sequence[Any]) -> Step:
        """A step of a batch of one game, from anything that bots may return."""
        said, chosen = [*map(plain_action, actions)], self._one_games_actions
        for seat, action in enumerate(said):
            if type(action) is int and 0 <= action < self._action_count:
                chosen[0, seat] = action
            else:
                chosen[0, seat] = read_action(action).id
                if type(action) is int and booking.is_booking(action):  # which only an opponent may make here
                    said[seat] = None
        return self.step(chosen, said)

    def episode(self, place: int) -> CropEpisode:
        """A game as bots see it. It has a forum only if episodes are kept."""
        self._require_start("looking at a game")
        if self._tables:
            return self._tables.episode(place)
        return CropEpisode.from_record(self.records[place], self.setup.settings, int(self.seeds[place]))

    def close(self) -> None:
        if self._tables:
            self._tables.close()

    def _require_start(self, doing: str) -> None:
        if not self.started:
            raise InputError(f"Call reset() before {doing}.")

    def _with_others(self, chosen: Array, said: Sequence[Any]) -> Array:
        """Every seat's action, with any bookings posted."""
        if self._talks and not self.forum:
            chosen = np.where(chosen < names.ACTION_COUNT, chosen, names.NO_ACTION)
        if self.setup.pools or self._talks:
            chosen = self._seating.complete(self.records, self._last, chosen)
        if self._tables:
            self._tables.play(self.records, chosen, said, self._talks)
        if self._talks:
            self._post(chosen)
        return chosen

    def _observe(self, which: Array, step: Step) -> None:
        stepping.observe_games(self.records, self._months, which, step.seen, step.masks)
        if self._talks:
            booking.observe_bookings(self.records, self._bookings, which, step.seen, step.masks)

    def _post(self, chosen: Array) -> None:
        booking.post_bookings(self.records, self._bookings, chosen)
        for place in range(self.count if self._tables else 0):
            for seat, text in self.episode(place).latest_posts():
                note_bookings(self._bookings[place, seat], text)

    def _for_learners(self) -> Step:
        if not self._seating.policies:
            return self._last
        (seen, masks, *outcome), (features, actions), seats = self._last, widths(self.forum), self.setup.learners
        return Step(seen[:, :seats, :features].copy(), masks[:, :seats, :actions].copy(), *outcome)


def _in_parts(threads: int, *arrays: Array) -> None:
    size = -(-len(arrays[0]) // threads)
    mine, *others = ([array[start : start + size] for array in arrays] for start in range(0, len(arrays[0]), size))
    jobs = [_workers(threads - 1, os.getpid()).submit(stepping.advance_games, *part) for part in others]
    stepping.advance_games(*mine)
    for job in jobs:
        job.result()


@cache
def _workers(count: int, process: int) -> ThreadPoolExecutor:
    """A pool for each process, because threads don't survive a fork."""
    return ThreadPoolExecutor(count, "croprl")
