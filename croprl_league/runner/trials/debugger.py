"""Runs a bot in this very process, from its author's own file, and stops it in pdb."""

import contextlib
import json
import pdb
import traceback
from bdb import BdbQuit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from croprl_league.agents import Agent, LoadError
from croprl_league.games.interface import Json
from croprl_league.replays.replay import Replay
from croprl_league.runner.bots.functions.bot import PICKLE
from croprl_league.runner.bots.record import Bot
from croprl_league.runner.guest.encoding import ActionEncoder, UnreadableError
from croprl_league.runner.trials.history import Answer, BotError, entropy_of
from croprl_league.runner.trials.working_copy import working_copy


@contextlib.contextmanager
def in_debugger(bot: Bot, own_file: Path | None, replay: Replay, seat: int, stop: int) -> Iterator[Answer]:
    """An error before step `stop` opens the debugger there instead."""
    with working_copy(bot, own_file) as copy:
        agent: Agent | None = None

        def answer(observation: Json, step: int) -> tuple[Any, str]:
            nonlocal agent
            configuration = replay.configuration
            configuration["__raw_path__"] = str(copy.entry)
            try:
                agent = agent or copy.load(entropy_of(replay, seat))
                call = agent.namespace["function"] if PICKLE in bot.files else agent.call
                arguments = (observation, configuration)[: agent.arguments]
                action = _stopped_in(call, arguments) if step == stop else call(*arguments)
            except BdbQuit:
                raise
            except LoadError as error:
                raise BotError(step, f"{bot.entry_label}: {error}") from None
            except (Exception, SystemExit) as error:
                raise _after_post_mortem(error, step) from None
            with contextlib.suppress(UnreadableError):
                return json.loads(ActionEncoder().encode(action)), ""
            return None, ""

        yield answer


class _Debugger(pdb.Pdb):
    """pdb's `runcall` returns None after `quit`, as if that were the bot's answer."""

    has_quit = False

    def set_quit(self) -> None:
        self.has_quit = True
        super().set_quit()


def _stopped_in(call: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    debugger = _Debugger(nosigint=True)
    action = debugger.runcall(call, *arguments)
    if debugger.has_quit:
        raise BdbQuit
    return action


def _after_post_mortem(error: BaseException, step: int) -> BotError:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(("croprl_league.", "bdb")):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    if frames:
        print(f"It fails at step {step}. This is where.")
        pdb.post_mortem(frames)
    return BotError(step, f"{type(error).__name__}: {error}")
