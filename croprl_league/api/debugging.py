"""`debug`, `recorded` and `take_over`: a recorded game, played again with a bot."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.league.executors.interface import play_all
from croprl_league.league.options import (
    MachineOptions,
    PathLike,
    checked_options,
    one_game_executor,
    sandbox_from,
    with_permissions,
)
from croprl_league.progress import note
from croprl_league.replays import replaying
from croprl_league.replays.replay import Replay, as_replay
from croprl_league.runner.bots.bot import Bot, BotSource, load_bot, load_bots
from croprl_league.runner.bots.paths import own_path
from croprl_league.runner.bots.record import safe_name
from croprl_league.runner.bots.recorded import recorded_bot
from croprl_league.runner.results import Match
from croprl_league.runner.trials.history import BotError as BotError
from croprl_league.runner.trials.history import Departure, feed, in_own_process
from croprl_league.runner.trials.history import Turn as Turn
from croprl_league.text import printable


def debug(
    replay: Replay | PathLike,
    bot: BotSource,
    *,
    seat: int,
    step: int | None = None,
    debugger: bool = False,
    **options: Unpack[MachineOptions],
) -> Turn:
    """Feed a bot all that this seat saw, with the same random state, and return its answer at `step`.

    With no `step`, it goes as far as the first answer that differs from the record. If the bot fails, this raises
    BotError. With `debugger`, the bot runs in this process, unconfined, and stops in pdb at `step`.
    """
    chosen, record = checked_options(options, MachineOptions), as_replay(replay)
    game = load_game(record.game)
    (loaded,) = with_permissions([load_bot(bot, game)], game, chosen)
    note(f"{loaded.name}: {sentence}" for sentence in loaded.notes)
    if not debugger:
        with in_own_process(loaded, record, seat, sandbox_from(chosen)) as answer:
            return feed(record, seat, step, answer)
    if step is None:
        raise InputError("The debugger needs a step to stop at.")
    from croprl_league.runner.trials.debugger import in_debugger

    with in_debugger(loaded, _own_file(bot, loaded), record, seat, step) as answer:
        return feed(record, seat, step, answer, tell=lambda departure: print(describe(departure)))


def recorded(replay: Replay | PathLike, seat: int) -> Bot:
    """A bot that plays this seat's moves, as `REPLAY@seat=N` does. It does not react to the game."""
    return recorded_bot(as_replay(replay), seat)


def take_over(
    replay: Replay | PathLike, bot: BotSource, *, seat: int, step: int, **options: Unpack[MachineOptions]
) -> Replay:
    """Play the game again, with `bot` in this seat from `step` on. The others play their recorded moves."""
    chosen, record = checked_options(options, MachineOptions), as_replay(replay)
    game, (settings, seed) = load_game(record.game), replaying.origin(record)
    (successor,) = with_permissions([load_bot(bot, game)], game, chosen)
    taken = recorded_bot(record, seat, step, successor)
    others = {other: recorded_bot(record, other) for other in range(record.seats) if other != seat}
    others = {other: replace(one, name=safe_name(f"{record.bots[other]} (recorded)")) for other, one in others.items()}
    bots = load_bots([others.get(index, taken) for index in range(record.seats)], game)
    note(f"{successor.name}: {sentence}" for sentence in successor.notes)
    note(["The other seats play their recorded moves, and do not react."] * bool(others))
    with one_game_executor(chosen) as executor:
        ((_, result),) = play_all(executor, [(1, Match(game.name, settings, seed, tuple(bots)))])
    if failure := result.seats[seat].failure:
        note([f"{successor.name} forfeited at step {failure.step}. {failure.message}"])
    assert result.replay
    return Replay(result.replay)


def describe(departure: Departure) -> str:
    now, was = (printable(f"{action!r:.300}") for action in (departure.action, departure.recorded))
    return f"It first departs from the record at step {departure.step}: it answers {now}, and the record has {was}."


def _own_file(given: BotSource, bot: Bot) -> Path | None:
    """None for a bot that has no source file, such as an archive."""
    if not (path := own_path(given)):
        return None
    path = path / bot.entry_label if path.is_dir() else path
    return path.resolve() if path.suffix.lower() == ".py" and path.is_file() else None
