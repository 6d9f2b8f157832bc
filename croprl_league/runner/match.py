"""Plays one match between bots' processes."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import astuple, replace

from croprl_league.config.climates import climate_name
from croprl_league.games import load_game
from croprl_league.games.interface import ACTIVE, DONE, FAILED, INVALID, Episode, Game
from croprl_league.replays import files as replays
from croprl_league.runner.bots.snapshots import Snapshot
from croprl_league.runner.guest import wire
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.process.seat import Seat
from croprl_league.runner.process.table import Table
from croprl_league.runner.process.usage.audit import peak_memory
from croprl_league.runner.results import Failure, Match, Probe, Result, SeatResult
from croprl_league.runner.turns import ask_seats, first_allowance, rehearse, seat_bots
from croprl_league.text import defuse, printable

Steer = Callable[[Episode, list[Any]], None]


def play(match: Match[Snapshot], launcher: Launcher, steer: Steer | None = None) -> Result:
    """`steer` may replace each step's actions before they are played, and take minutes: a person is playing."""
    game = load_game(match.game)
    episode = game.start(match.settings, match.seed, len(match.bots))
    results = [SeatResult(bot.name, bot.digest, None, DONE) for bot in match.bots]
    states = [episode.state()] if match.replay else []
    step = 0
    launcher.trim()
    rehearse(match, launcher)
    with Table(match.patience, launcher.turn) as table:
        seats = seat_bots(episode, match.seed, dict(enumerate(match.bots)), launcher, table, match.load_once)
        for seat in table.seats:
            seat.notebook.room = match.notes_bytes * match.replay
        while ACTIVE in episode.statuses:
            actions, faults = ask_seats(episode, table, seats, step)
            if steer:
                table.pause()
                steer(episode, actions)
            episode.step(actions, faults)
            _review_step(episode, seats, results, faults, step)
            step += 1
            if match.replay:
                states.append(episode.state())
        for index, (seat, result, final) in enumerate(zip(table.seats, results, episode.state(), strict=True)):
            if match.inspect:
                _inspect(game, seat, result)
            seat.stop()
            result.score = None if result.failure else float(final["reward"] or 0)
            result.illegal, result.accounts = episode.illegal_actions(index), episode.accounts(index)
            result.log, result.slowest_step = seat.log(), seat.slowest
            result.seconds, result.moves, result.warning = seat.total_seconds, seat.moves, seat.warning
            result.hidden_variables = launcher.hidden_variables(seat)
            if seat.notebook.notes:
                result.notes, result.fallbacks = len(seat.notebook.notes), seat.notebook.fallbacks()
                result.prompt_tokens, result.completion_tokens = seat.notebook.tokens()
    outcome = Result(match.seed, climate_name(match.settings), step, results)
    if match.replay:
        endings = [
            replays.Outcome(one.bot, one.digest, one.score, one.status, astuple(one.failure) if one.failure else None)
            for one in results
        ]
        notes = [replace(note, seat=index) for index, seat in seats.items() for note in seat.notebook.notes.values()]
        outcome.replay = replays.encode(
            game, match.settings, match.seed, episode.configuration, states, endings, game.replay_info(episode), notes
        )
    return outcome


def probe(match: Match[Snapshot], launcher: Launcher) -> Probe:
    """Load the match's one bot, with the time that its first step would have."""
    game, (bot,) = load_game(match.game), match.bots
    episode = game.start(match.settings, match.seed, game.seat_counts[0])
    launcher.trim()
    rehearse(match, launcher)
    with Table() as table:
        seat = table.add(launcher.seat(bot, wire.PROBE, loading_time=match.load_once * first_allowance(episode)))
        entry = printable(defuse(str(table.ask(seat, None, first_allowance(episode)))[:100]))
    episode.step([None] * len(episode.statuses), {})  # rules that need compiling get it now, before many workers play
    hidden = launcher.hidden_variables(seat)
    if seat.fault:
        return Probe(error=seat.message, log=seat.log(), hidden_variables=hidden)
    return Probe("", entry, seat.warning, launcher.survey(bot).habits, seat.log(), hidden)


def _review_step(
    episode: Episode, seats: dict[int, Seat], results: list[SeatResult], faults: dict[int, str], step: int
) -> None:
    for index, complaint in episode.complaints.items():
        seats[index].remark(complaint)
        results[index].refused_moves += 1
    if not faults and episode.statuses.count(ACTIVE) == len(results):
        return
    # A game may end a failed bot as DONE with its money, as Kaggriculture does, so each step is looked at.
    for index, status in enumerate(episode.statuses):
        if (status != ACTIVE or index in faults) and not results[index].failure:
            _note_failure(episode, index, seats[index], results[index], step)


def _note_failure(episode: Episode, index: int, seat: Seat, result: SeatResult, step: int) -> None:
    rejection = episode.rejection(index)
    if seat.fault and not seat.running:
        result.status, result.failure = seat.fault, Failure(step, seat.message)
    elif rejection or episode.statuses[index] in FAILED:
        result.status = episode.statuses[index] if episode.statuses[index] in FAILED else INVALID
        reason = seat.message if seat.fault else rejection or "The game ended its play."
        result.failure = Failure(step, printable(defuse(reason)))
        seat.stop()


def _inspect(game: Game, seat: Seat, result: SeatResult) -> None:
    result.peak_memory = peak_memory(seat.pid, seat.origin.tree.members()) if seat.running else 0
    result.caveats = [caveat for kind in seat.converted if (caveat := game.kaggle_caveat(kind))]
