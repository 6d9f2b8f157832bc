"""The other seats of a game: functions in this process, and bot files in the runner's confined ones."""

import os
import warnings
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from types import CodeType
from typing import Any

from croprl_league.agents import Agent, load_agent
from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.games.interface import ACTIVE, INVALID, Json
from croprl_league.runner import match
from croprl_league.runner.bots.bot import Bot, load_bot
from croprl_league.runner.bots.snapshots import Snapshot, shelve
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.process.table import Table
from croprl_league.runner.results import Match
from croprl_league.runner.turns import ask_seats, seat_bots
from croprl_league.structs import structs

Opponent = str | os.PathLike[str] | Callable[..., Any]


class Opponents:
    """They sit from seat 1. Bundled bots are ours, so they skip the sandbox, which is several times faster."""

    def __init__(self, given: Sequence[Opponent], settings: Json, sandbox: bool) -> None:
        self._settings, self._sandbox = settings, sandbox
        self._launcher: Launcher | None = None
        self._held, self._game = ExitStack(), ExitStack()  # what lasts until close(), and for one game
        self.close = weakref.finalize(self, _release, self._game, self._held)
        try:
            self._bots = {seat: self._prepare(each) for seat, each in enumerate(given, start=1)}
        except BaseException:
            self.close()
            raise

    def start(self, episode: CropEpisode) -> None:
        if not self.close.alive:
            raise InputError("This environment was closed. Make a new one.")
        self._game.close()
        self._table = self._game.enter_context(Table())
        files = {seat: bot for seat, bot in self._bots.items() if isinstance(bot, Snapshot)}
        self._seats = seat_bots(episode, episode.seed, files, self._launcher, self._table) if self._launcher else {}
        self._functions = {
            seat: _bound(bot, structs(episode.configuration)) for seat, bot in self._bots.items() if seat not in files
        }

    def act(self, episode: CropEpisode) -> tuple[list[Any], dict[int, str]]:
        """An action for every seat, with None for seat 0, and the seats that just failed."""
        actions, faults = ask_seats(episode, self._table, self._seats, int(episode.games["step"][0]))
        for seat, fault in faults.items():
            if fault != INVALID:  # which only costs the penalty
                warnings.warn(f"The opponent in seat {seat} forfeits. {self._seats[seat].message}", stacklevel=1)
        for seat, function in self._functions.items():
            if episode.statuses[seat] == ACTIVE:
                actions[seat] = function(episode.observation(seat))
        return actions, faults

    def _prepare(self, given: Opponent) -> Any:
        if callable(given):
            return given
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"An opponent is a bot's name, its path or a function, not {given!r:.80}.")
        game = load_game("croprl")
        bot = load_bot(os.fspath(given), game)
        if len(bot.files) == 1 and bot.files[ENTRY] in game.bundled_bots().values():
            return compile(bot.files[ENTRY], bot.entry_label, "exec")
        return self._shelve(bot)

    def _shelve(self, bot: Bot) -> Snapshot:
        if self._sandbox and (problem := sandbox_problem()):
            raise InputError(f"{bot.name} can't be confined here: {problem}. If you trust it, pass sandbox=False.")
        self._launcher = self._launcher or self._held.enter_context(Launcher(self._sandbox))
        snapshot = shelve(bot, self._launcher.workspace)
        if error := match.probe(Match("croprl", self._settings, 0, (snapshot,)), self._launcher).error:
            raise InputError(error)
        return snapshot


def _bound(bot: Any, configuration: Json) -> Callable[[Json], Any]:
    """A function of the observation alone. A bundled bot's code is run anew, so that no game sees another's globals."""
    agent = load_agent(bot) if isinstance(bot, CodeType) else Agent(bot)
    return lambda seen: agent(structs(seen), configuration)


def _release(*stacks: ExitStack) -> None:
    for stack in stacks:
        stack.close()
