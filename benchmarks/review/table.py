"""A game among bundled bots that can be stopped at a step, and played on from there in many ways."""

import multiprocessing
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import croprl_league as crl
from croprl_league.games import load_game
from croprl_league.games.croprl.actions import read_action
from croprl_league.games.croprl.game import bundled_bot_files
from croprl_league.replays import files
from croprl_league.runner.guest.loading import Program
from croprl_league.sim import engine
from croprl_league.sim.state import Array
from croprl_league.structs import Struct, struct_maker, structs

GAME = load_game("croprl")
RIVALS = "cartel", "baseline", "starter"
_as_struct = struct_maker(Struct)


class Change(NamedTuple):
    """A move that is put in place of seat 0's own."""

    action: int
    all_month: bool = False


def _load(bot: str) -> Any:
    return Program(bundled_bot_files()[bot]).load()


class Table:
    """Between calls, the bots have answered `seen` and their answers have not been played yet."""

    def __init__(self, bot: str, seed: int) -> None:
        self._settings = GAME.check_settings({"marketClimate": GAME.climates[seed % len(GAME.climates)]})
        self._seed, self._bots = seed, (bot, *RIVALS)
        self._episode = GAME.start(self._settings, seed, len(self._bots))
        self._agents = [_load(name) for name in self._bots]
        self.config, self._states = structs(self._episode.configuration), [self._episode.state()]
        self._market: tuple[Any, Any] = None, None
        self._ask()

    @property
    def running(self) -> bool:
        return self._episode.statuses[0] == "ACTIVE"

    @property
    def intended(self) -> int:
        return read_action(self._answers[0]).id

    def play_until(self, stop: Callable[[], bool]) -> None:
        while "ACTIVE" in self._episode.statuses and not stop():
            self._step(self._answers[0])

    def play(self, change: Change) -> range:
        """Returns the steps that it took."""
        first, month = self.seen.step, self.seen.months_elapsed
        self._step(change.action)
        while change.all_month and self.running and self.seen.months_elapsed == month:
            self._step(change.action)
        return range(first, self.seen.step)

    def finish(self) -> crl.Replay:
        self.play_until(lambda: False)
        scores = zip(self._bots, self._episode.scores, strict=True)
        ends = [files.Outcome(name, "", score, "DONE", None) for name, score in scores]
        return crl.Replay(files.encode(GAME, self._settings, self._seed, self.config, self._states, ends))

    def gains(self, change: Change, futures: range, successor: str | None = None) -> Array:
        """What the change adds to the final score, in each of these futures. A future's luck is new from this step.

        With it and without it, the same bots play on, or a `successor` takes seat 0 after this one move.
        """
        agents = self._agents
        self._agents = [_load(successor), *agents[1:]] if successor else agents
        seeds = np.random.default_rng([self._seed, self.seen.step]).integers(2**53, size=futures.stop)[futures]
        gains = np.array([self._score_apart(change, seed) - self._score_apart(None, seed) for seed in seeds])
        self._agents = agents
        return gains

    def _score_apart(self, change: Change | None, seed: int) -> float:
        """In a fork, which copies whatever the bots remember."""
        context = multiprocessing.get_context("fork")
        score = context.RawValue("d", np.nan)
        process = context.Process(target=lambda: setattr(score, "value", self._score(change, seed)))
        process.start()
        process.join()
        return float(score.value)

    def _score(self, change: Change | None, seed: int) -> Any:
        self._states = []
        engine.reseed_games(self._episode.games, np.array([seed]))
        if change:
            self.play(change)
        self.play_until(lambda: not self.running)
        return self._episode.scores[0]

    def _step(self, action: Any) -> None:
        self._episode.step([action, *self._answers[1:]], {})
        if self._states:
            self._states.append(self._episode.state())
        self._ask()

    def _ask(self) -> None:
        plain = [self._episode.observation(seat) for seat in range(len(self._bots))]
        # Making structs is most of a game's time, so what the seats share is made once, and the market once a month.
        if plain[0]["market"] is not self._market[0]:
            self._market = plain[0]["market"], structs(plain[0]["market"])
        shared = {"market": self._market[1], **structs({key: plain[0][key] for key in ("farms", "forum")})}
        views = [_as_struct(seen | shared) for seen in plain]
        self._answers = [
            0 if obs.done else agent(obs, self.config) for agent, obs in zip(self._agents, views, strict=True)
        ]
        self.seen = views[0]
