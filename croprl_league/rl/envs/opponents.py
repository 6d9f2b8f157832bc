"""The seats that the learners don't play. The routine and exported policies play a whole batch at once."""

import os
from functools import cache
from typing import Any

import numpy as np

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.rl.compiled import rollouts
from croprl_league.rl.envs.setups import Setup
from croprl_league.rl.envs.steps import Step
from croprl_league.rl.export.bot_file import Policy, exported_policy
from croprl_league.rl.export.policy import logits, uses_forum
from croprl_league.runner.bots.bot import Bot, load_bot
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.sim import names
from croprl_league.sim.state import Array

ROUTINE = "routine"


class Seating:
    """Who has each opponent's seat in each game. Each is ROUTINE, a Policy, or a Python bot: a Bot or a function."""

    def __init__(self, setup: Setup, count: int) -> None:
        self._first, self._pools = setup.learners, list[Array]()
        members, load = dict[int, Any](), cache(_load_path)
        for pool in setup.pools:
            loaded = [load(os.fspath(one)) if isinstance(one, str | os.PathLike) else _as_bot(one) for one in pool]
            members |= {id(member): member for member in loaded}
            self._pools.append(np.array([list(members).index(id(member)) for member in loaded]))
        numbered = dict(enumerate(members.values()))
        self.policies = {number: one for number, one in numbered.items() if isinstance(one, Policy)}
        self.bots = {number: one for number, one in numbered.items() if isinstance(one, Bot) or callable(one)}
        self.reads_forum = any(uses_forum(policy.layers) for policy in self.policies.values())
        self.seated = np.zeros((count, len(self._pools)), np.int64)  # the members' numbers
        self._has_routine = len(numbered) > len(self.policies) + len(self.bots)

    def draw(self, games: Array, which: Array) -> None:
        """By the key of each game's luck, so that its seed decides its opponents too."""
        keys = games["key"][which]
        for index, pool in enumerate(self._pools):
            self.seated[which, index] = pool[keys[:, index] % len(pool)]

    def complete(self, games: Array, last: Step, learners: Array) -> Array:
        """Action ids (n, seats): the learners', and those of all opponents but Python bots."""
        chosen = np.zeros((len(games), self._first + len(self._pools)), np.int64)
        chosen[:, : self._first] = learners
        if self._has_routine:
            rollouts.routine_actions(games, chosen, self._first)
        for number, (layers, activation) in self.policies.items():
            rows, seats = np.nonzero(self.seated == number)
            seats += self._first
            liking = logits(layers, activation, last.seen[rows, seats, : layers[0].shape[1]])
            allowed = last.masks[rows, seats, : liking.shape[1]]
            chosen[rows, seats] = np.where(allowed, liking, -np.inf).argmax(axis=1) if len(rows) else names.WAIT
        return chosen


def _load_path(given: str) -> Any:
    if given.casefold() == ROUTINE:
        return ROUTINE
    bot = load_bot(given, load_game("croprl"))
    return exported_policy(bot.files[ENTRY], bot.name) or bot


def _as_bot(given: Any) -> Any:
    if not (callable(given) or isinstance(given, Bot)):
        raise InputError(f"An opponent is a bot's name, its path, a function or '{ROUTINE}', not {given!r:.80}.")
    return given
