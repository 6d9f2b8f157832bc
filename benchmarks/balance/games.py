"""Plays bots against each other in this process. A player is a function that makes a fresh agent for each game."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from croprl_league.agents import load_agent
from croprl_league.games import load_game
from croprl_league.sim import names
from croprl_league.structs import structs

Agent = Callable[[Any, Any], Any]
Player = Callable[[], Agent]
Scores = NDArray[np.float64]

GAME = load_game("croprl")
_BUNDLED = GAME.bundled_bots()


class Result(NamedTuple):
    scores: list[float]
    illegal_actions: int
    plantings: list[list[str]]  # by seat
    harvests: list[list[float]]  # by seat: tons, before luck


@cache
def _compiled(source: str | bytes) -> CodeType:
    return compile(source, "bot", "exec")


@cache
def from_source(source: str | bytes, **overrides: Any) -> Player:
    """A bot with some of its constants or functions replaced."""

    def load() -> Agent:
        agent = load_agent(_compiled(source))
        if unknown := overrides.keys() - agent.namespace.keys():
            raise KeyError(f"The bot has no {', '.join(unknown)} to replace")
        agent.namespace.update(overrides)
        return agent

    return load


def bot(name: str, **overrides: Any) -> Player:
    return from_source(_BUNDLED[name], **overrides)


@cache
def play(players: tuple[Player, ...], seed: int, climate: str = "standard") -> Result:
    """`climate` may also name a variant. Cached, because many claims compare against the same games."""
    settings = {"marketClimate": climate} if climate in GAME.climates else GAME.variants()[climate].configuration
    return play_once(players, seed, settings)


def play_once(players: Sequence[Player], seed: int, settings: dict[str, Any]) -> Result:
    episode = GAME.start(GAME.check_settings(settings), seed, len(players))
    seats = [(player(), structs(episode.configuration)) for player in players]
    plantings: list[list[str]] = [[] for _ in players]
    harvests: list[list[float]] = [[] for _ in players]
    while "ACTIVE" in episode.statuses:
        before = [episode.observation(seat) for seat in range(len(players))]
        moves = zip(seats, before, episode.statuses, strict=True)
        episode.step(
            [agent(structs(obs), config) if status == "ACTIVE" else 0 for (agent, config), obs, status in moves], {}
        )
        for seat, (obs, farm) in enumerate(zip(before, episode.observation(0)["farms"], strict=True)):
            was, now = obs["active_crop_type"], farm["active_crop_type"]
            if now and not was:
                plantings[seat].append(names.CROP_NAMES[now])
            elif was and not now:
                crop = episode.configuration["cropParams"][names.CROP_NAMES[was]]
                harvests[seat].append(obs["expected_yield_potential"] * crop["baseYieldTons"])
    illegal = sum(sum(episode.illegal_actions(seat).values()) for seat in range(len(players)))
    return Result([seat["reward"] for seat in episode.state()], illegal, plantings, harvests)


def play_rotated(players: Sequence[Player], seed: int, climate: str = "standard") -> Result:
    """Seats move round with the seed, as some bots give way by seat. The result is in the order of `players`."""
    shift = seed % len(players)
    result = play((*players[shift:], *players[:shift]), seed, climate)

    def back(seats: list[Any]) -> list[Any]:
        return seats[-shift:] + seats[:-shift]

    return Result(back(result.scores), result.illegal_actions, back(result.plantings), back(result.harvests))


def scores(players: Sequence[Player], seeds: Iterable[int], climate: str = "standard") -> Scores:
    """Shape (players, seeds)."""
    return np.array([play_rotated(players, seed, climate).scores for seed in seeds]).T
