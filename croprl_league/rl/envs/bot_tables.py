"""Python bots in a batch. They get all that they would in the league, from an episode that plays beside each game."""

import warnings
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from types import CodeType
from typing import Any, NamedTuple

from croprl_league.agents import Agent, load_agent
from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.croprl.actions import read_action
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.games.interface import ACTIVE, INVALID, Json
from croprl_league.rl.bookings import bot_action
from croprl_league.rl.compiled.booking import is_booking
from croprl_league.rl.envs.setups import Setup
from croprl_league.rl.suite import frozen_bots
from croprl_league.runner import match
from croprl_league.runner.bots.bot import Bot
from croprl_league.runner.bots.snapshots import Snapshot, write_snapshot
from croprl_league.runner.guest.loading import ENTRY
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.process.seat import Seat
from croprl_league.runner.process.table import Table
from croprl_league.runner.results import Match
from croprl_league.runner.turns import ask_seats, seat_bots
from croprl_league.sim import flow
from croprl_league.sim.state import Array
from croprl_league.structs import structs

MOST_GAMES, MOST_WITH_FILES = 4096, 64  # each seat of a bot's file is a process


class _Game(NamedTuple):
    episode: CropEpisode
    table: Table
    processes: dict[int, Seat]
    functions: dict[int, Callable[[Json], Any]]


class BotTables:
    """Functions and our own bots run in this process, which is several times faster. Other files are confined."""

    def __init__(self, setup: Setup, bots: Mapping[int, Any], count: int, sandbox: bool) -> None:
        self._setup, self._count, self._sandbox = setup, _at_most(MOST_GAMES, count, "Python bots"), sandbox
        self._given = bots
        self._launcher: Launcher | None = None
        self._games: dict[int, _Game] = {}
        self._held, self._tables = ExitStack(), [ExitStack() for _ in range(count)]
        self.close = weakref.finalize(self, _release, *self._tables, self._held)
        try:
            self._bots = {number: self._prepare(bot) for number, bot in bots.items()}
        except BaseException:
            self.close()
            raise

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the same bots, and no games: their processes and their memories can't be copied."""
        return type(self), (self._setup, self._given, self._count, self._sandbox)

    def episode(self, place: int) -> CropEpisode:
        return self._games[place].episode

    def start(self, place: int, seed: int, seated: Sequence[int]) -> None:
        """`seated` holds the number of the opponent in each seat after the learners'."""
        if not self.close.alive:
            raise InputError("This environment was closed. Make a new one.")
        self._tables[place].close()
        episode = CropEpisode(self._setup.settings, seed, self._setup.seats)
        table = self._tables[place].enter_context(Table())
        bots = {seat: self._bots[one] for seat, one in enumerate(seated, self._setup.learners) if one in self._bots}
        files = {seat: bot for seat, bot in bots.items() if isinstance(bot, Snapshot)}
        processes = seat_bots(episode, seed, files, self._launcher, table) if self._launcher else {}
        functions = {seat: _bound(bot, episode.configuration) for seat, bot in bots.items() if seat not in files}
        self._games[place] = _Game(episode, table, processes, functions)

    def play(self, records: Array, chosen: Array, said: Sequence[Any], forum: bool) -> None:
        """Step each episode, and put its bots' ids in `chosen` (n, seats). `said` are a lone game's first actions."""
        for place, (episode, table, processes, functions) in self._games.items():
            if ACTIVE not in episode.statuses:
                continue
            actions, faults = [*said, *chosen[place, len(said) :].tolist()], dict[int, str]()
            for seat, action in enumerate(actions if forum else ()):
                if type(action) is int and is_booking(action):
                    actions[seat] = bot_action(action, episode.observation(seat), episode.configuration)
            answers = {
                seat: function(episode.observation(seat))
                for seat, function in functions.items()
                if episode.statuses[seat] == ACTIVE
            }
            if processes:
                replies, faults = ask_seats(episode, table, processes, int(episode.games["step"][0]))
                answers |= {seat: replies[seat] for seat in processes}
            for seat, answer in answers.items():
                actions[seat], chosen[place, seat] = answer, read_action(answer).id
            for seat, fault in faults.items():
                if fault != INVALID:  # which only costs the penalty
                    warnings.warn(f"The opponent in seat {seat} forfeits. {processes[seat].message}", stacklevel=1)
                    flow.forfeit(records[place], seat)
            episode.step(actions, faults)

    def _prepare(self, bot: Any) -> Any:
        if not isinstance(bot, Bot):
            return bot
        ours = *load_game("croprl").bundled_bots().values(), *frozen_bots().values()
        if len(bot.files) == 1 and bot.files[ENTRY] in ours:
            return compile(bot.files[ENTRY], bot.entry_label, "exec")
        _at_most(MOST_WITH_FILES, self._count, f"the file {bot.name}")
        if self._sandbox and (problem := sandbox_problem()):
            raise InputError(f"{bot.name} can't be confined here: {problem}. If you trust it, pass sandbox=False.")
        self._launcher = self._launcher or self._held.enter_context(Launcher(self._sandbox))
        snapshot = write_snapshot(bot, self._launcher.workspace)
        if error := match.probe(Match("croprl", self._setup.settings, 0, (snapshot,)), self._launcher).error:
            raise InputError(f"{bot.name} can't play. {error}")
        return snapshot


def _at_most(most: int, count: int, against: str) -> int:
    if count > most:
        raise InputError(
            f"At most {most:,} games at once can be played against {against}, not {count:,}. "
            "Use fewer, or seat 'routine' or policies as export_bot wrote them."
        )
    return count


def _bound(bot: Any, configuration: Json) -> Callable[[Json], Any]:
    """A function of the observation alone. Our own bots' code is run anew, so that no game sees another's globals."""
    agent, config = load_agent(bot) if isinstance(bot, CodeType) else Agent(bot), structs(configuration)
    return lambda seen: agent(structs(seen), config)


def _release(*stacks: ExitStack) -> None:
    for stack in stacks:
        stack.close()
