"""Feeds a bot what a recorded seat saw, and finds where its answers leave the record."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.interface import INVALID, Episode, Json
from croprl_league.replays import replaying
from croprl_league.replays.replay import Replay
from croprl_league.runner.bots.record import Bot
from croprl_league.runner.trials.solo import solo
from croprl_league.runner.turns import bot_entropy

Answer = Callable[[Json, int], tuple[Any, str]]  # from an observation and its step, the action and what was printed


class BotError(Exception):
    """The bot raised, exited or ran out of time. Its traceback is in `log`."""

    def __init__(self, step: int, message: str, log: str = "") -> None:
        super().__init__(f"It fails at step {step}. {message}")
        self.step, self.message, self.log = step, message, log
        self.departure: Departure | None = None  # if there was one before
        if log:
            self.add_note(log)


@dataclass(frozen=True)
class Departure:
    step: int
    action: Any
    recorded: Any


@dataclass(frozen=True)
class Turn:
    """One step of a recorded seat, as a bot answers it now."""

    step: int
    action: Any  # equal to `recorded` if the game reads both as one move
    recorded: Any
    first_difference: Departure | None  # up to and including this step
    observation: Any = field(repr=False)
    configuration: Any = field(repr=False)
    printed: str = field(repr=False)  # at this step

    @property
    def departure(self) -> int | None:
        """The first step at which the bot's answer is not the recorded one."""
        return self.first_difference.step if self.first_difference else None


def steps_of(replay: Replay, seat: int, last: int | None) -> list[int]:
    """Those at which the seat was asked, up to `last`."""
    steps = [step for step in range(len(replay)) if replay.was_asked(step, seat)]
    if not steps:
        raise InputError(f"Seat {seat} of {replay.source} was never asked for a move.")
    if last is not None and not replay.was_asked(last, seat):
        nearest = min(steps, key=lambda step: abs(step - last))
        raise InputError(f"Seat {seat} was not asked for a move at step {last}. The nearest of its steps is {nearest}.")
    return [step for step in steps if last is None or step <= last]


def entropy_of(replay: Replay, seat: int) -> int:
    return bot_entropy(replay.seed or 0, seat)


def feed(
    replay: Replay, seat: int, last: int | None, answer: Answer, tell: Callable[[Departure], None] | None = None
) -> Turn:
    """Up to step `last`, or with None, up to the first difference."""
    judge, departure, steps = _Judge(replay, seat), None, steps_of(replay, seat, last)
    for step in steps:
        try:
            action, printed = answer(replay.observation(step, seat), step)
        except BotError as error:
            error.departure = departure
            raise
        recorded = replay.action(step, seat)
        if (not departure or step == last) and judge.is_recorded(step, action):
            action = recorded
        elif not departure:
            departure = Departure(step, action, recorded)
            if tell:
                tell(departure)
            if last is None:
                break
    return Turn(step, action, recorded, departure, replay.observation(step, seat), replay.configuration, printed)


@contextmanager
def in_own_process(bot: Bot, replay: Replay, seat: int, sandbox: bool) -> Iterator[Answer]:
    """Just as in a game, but with a whole bank of time at each step."""
    configuration = replay.header["configuration"]
    opening = load_game(replay.game).replay_header()["specification"]
    bank = opening["observation"]["remainingOverageTime"]["default"]
    with solo(bot, sandbox, entropy_of(replay, seat), configuration) as ask:

        def answer(observation: Json, step: int) -> tuple[Any, str]:
            limit = configuration.get("actTimeout")
            process = ask(observation, step, bank + (limit if isinstance(limit, int | float) else 0))
            _, mark, printed = process.log().rpartition(f"[step {step}]\n")
            if process.fault and process.fault != INVALID:
                raise BotError(step, process.message, printed if mark else "")
            return process.answer, printed if mark else ""

        yield answer


class _Judge:
    """A replay holds an action as the game read it, and "WAIT" is the same move as 0, so the game itself is asked."""

    def __init__(self, replay: Replay, seat: int) -> None:
        self._replay, self._seat, self._step = replay, seat, 0
        self._episode: Episode | None = None

    def is_recorded(self, step: int, action: Any) -> bool:
        replay, seat = self._replay, self._seat
        recorded = replay.action(step, seat)
        if action == recorded and isinstance(action, bool | float) == isinstance(recorded, bool | float):
            return True
        with suppress(InputError):  # a game that can't be played again
            episode, self._episode = self._episode or self._restarted(), None
            for earlier in range(self._step, step):
                replaying.advance(replay, episode, earlier)
            replaying.advance(replay, episode, step, {seat: action})
            now, was = episode.state()[seat], replay.entry(step + 1)[seat]
            is_respelt = isinstance(action, str) or isinstance(action, int) != isinstance(recorded, int)
            has_same_effect = episode.observation(seat) == replay.observation(step + 1, seat)
            if now["status"] == was["status"] and (now["action"] == was["action"] or (is_respelt and has_same_effect)):
                self._episode, self._step = episode, step + 1
                return True
        return False

    def _restarted(self) -> Episode:
        self._step = 0
        return replaying.start(self._replay)
