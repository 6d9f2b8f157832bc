"""Seats bots at an episode, and asks them for their moves."""

import time
from typing import Any

import msgspec

from croprl_league.games import load_game
from croprl_league.games.interface import ACTIVE, Episode
from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.guest import wire
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.process.seat import Seat
from croprl_league.runner.process.table import Table
from croprl_league.runner.results import Match
from croprl_league.seeds import derive_seed

_REHEARSAL_SECONDS = 10  # after the first step


def bot_entropy(seed: int, seat: int) -> int:
    """Seeds a bot's global random generators. The episode's seed can't be worked out from it."""
    return derive_seed(seed, f"bot in seat {seat}")


def first_allowance(episode: Episode) -> float:
    return float(episode.configuration["actTimeout"] + episode.overage[0])


def seat_bots(
    episode: Episode,
    seed: int,
    bots: dict[int, Snapshot],
    launcher: Launcher,
    table: Table,
    load_once: bool = True,
    kind: str = wire.PLAY,
) -> dict[int, Seat]:
    configuration, loading_time = msgspec.msgpack.encode(episode.configuration), load_once * first_allowance(episode)
    return {
        index: table.add(launcher.seat(bot, kind, bot_entropy(seed, index), configuration, loading_time))
        for index, bot in bots.items()
    }


def ask_seats(episode: Episode, table: Table, seats: dict[int, Seat], step: int) -> tuple[list[Any], dict[int, str]]:
    """The arguments of `episode.step`, from those of these seats that are to move. Their time is charged."""
    limit, statuses, overage = episode.configuration["actTimeout"], episode.statuses, episode.overage
    asked = []
    for index, seat in seats.items():
        if statuses[index] == ACTIVE:
            table.invite(seat, episode.parcel(index), step, limit + overage[index])
            asked.append(index)
    table.take_turns()

    actions, faults = [None] * len(statuses), {}
    for index in asked:
        seat = seats[index]
        actions[index] = seat.answer
        if seat.fault:
            faults[index] = seat.fault
        if seat.seconds > limit and not seat.debugging:
            overage[index] -= seat.seconds - limit
    return actions, faults


def rehearse(match: Match[Snapshot], launcher: Launcher) -> None:
    """Fill each bot's numba cache, once, in a game against itself that counts for nothing and tells it nothing."""
    for bot in filter(launcher.begin_rehearsal, match.bots if match.load_once else ()):
        game = load_game(match.game)
        episode = game.start(match.settings, 0, game.seat_counts[0])
        with Table() as table:
            bots = dict.fromkeys(range(game.seat_counts[0]), bot)
            seats = seat_bots(episode, 0, bots, launcher, table, load_once=False, kind=wire.REHEARSE)
            step, end = 0, float("inf")
            while ACTIVE in episode.statuses and time.monotonic() < end:
                episode.step(*ask_seats(episode, table, seats, step))
                step, end = step + 1, min(end, time.monotonic() + _REHEARSAL_SECONDS)
            launcher.keep_compiled(seats[0], table)
