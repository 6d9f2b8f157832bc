"""A game's process, from its job to its end: load the bot, then answer each observation."""

import os
import sys
from functools import partial
from time import perf_counter
from typing import Any, NoReturn

from croprl_league.agents import Agent
from croprl_league.runner.guest import wire
from croprl_league.runner.guest.channel import Channel
from croprl_league.runner.guest.encoding import ActionEncoder, UnreadableError
from croprl_league.runner.guest.home import Home
from croprl_league.runner.guest.inputs import Inputs, check_lists
from croprl_league.runner.guest.loading import describe
from croprl_league.runner.guest.reuse import compiled


def serve(channel: Channel, home: Home) -> NoReturn:
    """Never returns, so that no failure can fall back into the cell's code."""
    try:
        job = channel.receive()
        home.enter(job["entropy"])
        if not home.confinement:
            sys.breakpointhook = partial(_debug, channel)
        _work(job, home, channel)
        channel.receive()  # the runner ends this process: one that ended itself could be taken for a crash
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _work(job: Any, home: Home, channel: Channel) -> None:
    request = channel.receive()  # the clock starts with this, so loading counts towards the first step, as in Kaggle
    agent, started = None, perf_counter()
    try:
        if job["kind"] == wire.SURVEY:
            from croprl_league.runner.guest.survey import survey

            channel.tell(wire.ANSWER, survey(home.folder))
            channel.receive()
        else:
            agent = home.program.load()
            if agent.warning:
                home.notes["warning"] = agent.warning[:1000]
            if job["kind"] == wire.PROBE:
                _send_notes(home, channel)
                return channel.tell(wire.ANSWER, agent.name[:100])
            inputs = Inputs(job["configuration"], home.raw_path, agent.arguments)
            answer_steps(agent, inputs, request, started, home, channel)
        channel.send(wire.COMPILED, compiled.pack(home.folder))
    except BaseException as error:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        message = describe(error, home.folder, home.label)
        _flush()
        _send_notes(home, channel)
        channel.tell(wire.RAISED, f"{message} {agent.warning if agent else ''}".strip()[:2000])


def answer_steps(
    agent: Agent, inputs: Inputs, request: Any, loading_began: float, home: Home, channel: Channel
) -> None:
    encoder, noted, loading_time = ActionEncoder(), 0, perf_counter() - loading_began
    call, notes = agent.call, home.notes
    while request is not None:
        arguments = inputs.arguments(request)
        started = perf_counter() - loading_time
        action = call(*arguments)
        seconds, loading_time = perf_counter() - started, 0.0
        _flush()
        check_lists()
        if type(action) is int and 0 <= action < 2**32 and not notes:
            channel.send_number(action, seconds)
        else:
            try:
                kind, body = wire.ANSWER, encoder.encode(action)
            except UnreadableError as error:
                kind, body = wire.UNREADABLE, encoder.encode(str(error))
            if len(encoder.converted) > noted:
                noted, notes["converted"] = len(encoder.converted), sorted(encoder.converted)
            if notes:
                _send_notes(home, channel)
            channel.send(kind, body, seconds)
        request = channel.receive()


def _send_notes(home: Home, channel: Channel) -> None:
    channel.tell(wire.NOTE, home.notes)
    home.notes.clear()


def _flush() -> None:
    try:  # noqa: SIM105 - this runs at every step
        sys.__stdout__.flush()  # type: ignore[union-attr]
    except (AttributeError, ValueError):  # the bot has removed it, or closed it
        pass


def _debug(channel: Channel) -> None:
    """breakpoint() in an unconfined bot: stop its clock, and talk to the terminal instead of its log."""
    import pdb

    channel.tell(wire.NOTE, {"debugging": True})
    keyboard, screen = ("CONIN$", "CONOUT$") if os.name == "nt" else ("/dev/tty", "/dev/tty")
    keys = open(keyboard)  # noqa: SIM115
    if sys.platform == "linux":
        os.setpgid(0, os.tcgetpgrp(keys.fileno()))  # only the terminal's foreground group may read from it
    debugger = pdb.Pdb(stdin=keys, stdout=open(screen, "w", buffering=1))  # noqa: SIM115
    debugger.set_trace(sys._getframe(1))
