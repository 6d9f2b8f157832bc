"""Runs a Kaggle interpreter as `Environment.step` does, without its checks."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
import numpy as np

from croprl_league.games.bookkeeping import Accounts
from croprl_league.games.interface import ACTIVE, DONE, FAILED, INACTIVE, INVALID, Json
from croprl_league.games.kaggle.library import kaggle_environments, quietly
from croprl_league.games.visibility import visible

Move = Json  # the changes that an action makes to its seat's state before the interpreter runs


class Engine:
    def __init__(self, game: str, configuration: Json, seed: int, players: int) -> None:
        self.step = 0
        self.verdicts: dict[int, str] = {}  # by seat: why the interpreter disqualified it, where it says
        self._luck: Any = random.Random(seed).getstate(), np.random.RandomState(seed % 2**32).get_state()
        with self._own_luck():
            self.env = quietly(self._open, game, configuration, players)

    def advance(self, moves: Sequence[Move], overage: Sequence[float]) -> None:
        """If this raises, the game may be left half changed."""
        self._record(quietly(self._interpret, moves), overage)

    def abandon(self, moves: Sequence[Move], overage: Sequence[float]) -> None:
        """End the game as it stands."""
        state = kaggle_environments.utils.structify(self._moved(moves))
        for agent in state:
            agent.status = agent.status if agent.status in FAILED else DONE
        self._record(state, overage)

    def back_to(self, step: int) -> None:
        """Restores Kaggle's state, but nothing that the interpreter keeps elsewhere."""
        del self.env.steps[step + 1 :]
        self.step, self.env.state = step, self.env.steps[step]

    def observation(self, seat: int) -> Json:
        own, first = (self.env.state[index]["observation"] for index in (seat, 0))
        return dict(plain(visible(own, first, self.env.specification.observation)))

    def parcel(self, seat: int) -> Any:
        return self.observation(seat)

    def state(self) -> list[Json]:
        state: list[Json] = plain(self.env.state)
        return state

    def accounts(self, seat: int) -> Accounts:
        return {}

    def _open(self, game: str, configuration: Json, players: int) -> Any:
        env = kaggle_environments.make(game, configuration)
        if len(env.state) != players:
            env.reset(players)
        return env

    def _moved(self, moves: Sequence[Move]) -> list[Json]:
        return [agent | move for agent, move in zip(self.env.state, moves, strict=True)]

    def _interpret(self, moves: Sequence[Move]) -> list[Any]:
        """Kaggle copies on the way in and out. Games count on both: they keep parts of the state, and change them."""
        structify, interpreter = kaggle_environments.utils.structify, self.env.interpreter
        arguments: list[Any] = [structify(self._moved(moves)), self.env, []][: interpreter.__code__.co_argcount]
        with self._own_luck():
            return list(structify(interpreter(*arguments)))

    def _record(self, state: list[Any], overage: Sequence[float]) -> None:
        self.step += 1
        state[0].observation.step = self.step
        last = self.step >= self.env.configuration.episodeSteps - 1
        for seat, (agent, before) in enumerate(zip(state, self.env.state, strict=True)):
            if agent.observation.remainingOverageTime == before.observation.remainingOverageTime:
                agent.observation.remainingOverageTime = overage[seat]  # unless the game has refilled the bank
            if agent.status not in (ACTIVE, INACTIVE, DONE, *FAILED):
                self.verdicts[seat], agent.status = str(agent.status), INVALID
            if agent.status in FAILED:
                agent.reward = None
            elif last:
                agent.status = DONE
        self.env.state = state
        self.env.steps.append(state)

    @contextmanager
    def _own_luck(self) -> Iterator[None]:
        """Some games draw from the global generators. Those then follow the seed, and the caller's are left alone."""
        outer = random.getstate(), np.random.get_state()
        _set_luck(*self._luck)
        try:
            yield
        finally:
            self._luck = random.getstate(), np.random.get_state()
            _set_luck(*outer)


EngineMaker = Callable[[], Engine]


def plain(value: Any) -> Any:
    """A deep copy that JSON can hold."""
    return msgspec.to_builtins(value, enc_hook=lambda array: array.tolist())


def _set_luck(python: Any, numpy: Any) -> None:
    random.setstate(python)
    np.random.set_state(numpy)
