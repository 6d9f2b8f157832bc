"""A bot's process, from its job to its end: load the bot, then answer each observation."""

import json
import os
import sys
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, NoReturn

import msgpack

from croprl_league.agents import Agent
from croprl_league.runner.guest import wire
from croprl_league.runner.guest.encoding import ActionEncoder, UnreadableError
from croprl_league.runner.guest.inputs import Inputs
from croprl_league.runner.guest.loading import describe, load_folder
from croprl_league.runner.guest.refusals import explain_refusals
from croprl_league.runner.guest.seeding import seed_generators

if TYPE_CHECKING:
    from croprl_league.runner.guest.confinement import Confinement


class Channel:
    def __init__(self, inward: int, outward: int) -> None:
        self._inward, self._outward, self._inbox = inward, outward, b""

    def receive(self) -> bytes:
        data, start = self._inbox, wire.LENGTH.size
        while len(data) < start or len(data) < (end := start + wire.LENGTH.unpack_from(data)[0]):
            data += os.read(self._inward, 2**16) or os._exit(0)  # at the end of the pipe, the runner has gone
        self._inbox = data[end:]
        return data[start:end]

    def send(self, kind: int, body: bytes, seconds: float = 0.0) -> None:
        data = wire.HEADER.pack(len(body), kind, seconds) + body
        while data:
            data = data[os.write(self._outward, data) :]

    def tell(self, kind: int, value: Any, seconds: float = 0.0) -> None:
        self.send(kind, json.dumps(value, ensure_ascii=False).encode(errors="replace"), seconds)


def serve(channel: Channel, confinement: "Confinement | None") -> NoReturn:
    """Never returns, so that no failure can fall back into the fork server's code."""
    try:
        job = msgpack.unpackb(channel.receive())
        _settle_in(job, channel, confinement)
        _work(job, channel)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def _settle_in(job: Any, channel: Channel, confinement: "Confinement | None") -> None:
    folder, scratch = job["folder"], job["scratch"]
    if confinement:
        confinement.confine_bot(folder, writable=folder if job["kind"] == wire.SURVEY else scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = scratch
        if "tempfile" in sys.modules:
            sys.modules["tempfile"].tempdir = scratch  # type: ignore[attr-defined]
        os.chdir(scratch)
        explain_refusals(confinement.covers, folder, scratch)
    else:
        sys.breakpointhook = partial(_debug, channel)
    if not job["lone_file"]:
        os.chdir(folder)  # for open("weights.npy")
    seed_generators(job["entropy"])


def _work(job: Any, channel: Channel) -> None:
    request = channel.receive()  # the clock starts with this, so loading counts towards the first step, as in Kaggle
    if job["kind"] == wire.SURVEY:
        from croprl_league.runner.guest.survey import survey

        return channel.tell(wire.ANSWER, survey(job["folder"]))
    agent, started = None, perf_counter()
    try:
        agent = load_folder(job["folder"])
        if job["kind"] == wire.PROBE:
            return channel.tell(wire.ANSWER, {"entry": agent.name[:100], "warning": agent.warning[:1000]})
        if agent.warning:
            channel.tell(wire.NOTE, {"warning": agent.warning[:1000]})
        _play(agent, job["configuration"], request, perf_counter() - started, channel)
    except BaseException as error:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        message = describe(error, job["folder"], job["label"])
        _flush()
        channel.tell(wire.RAISED, f"{message} {agent.warning if agent else ''}".strip()[:2000])


def _play(agent: Agent, packed_configuration: bytes, request: bytes, loading_time: float, channel: Channel) -> None:
    inputs, encoder, noted = Inputs(), ActionEncoder(), 0
    while True:
        arguments = [inputs.observation(request)] if agent.arguments else []
        if agent.arguments == 2:
            arguments.append(inputs.lasting(0, packed_configuration))
        started = perf_counter() - loading_time
        action = agent.call(*arguments)
        seconds, loading_time = perf_counter() - started, 0.0
        _flush()
        try:
            body = b"%d" % action if type(action) is int and 0 <= action < 2**63 else encoder.encode(action)
        except UnreadableError as error:
            channel.tell(wire.UNREADABLE, str(error), seconds)
        else:
            if len(encoder.converted) > noted:
                noted = len(encoder.converted)
                channel.tell(wire.NOTE, {"converted": sorted(encoder.converted)})
            channel.send(wire.ANSWER, body, seconds)
        request = channel.receive()


def _flush() -> None:
    if sys.__stdout__ and not sys.__stdout__.closed:
        sys.__stdout__.flush()


def _debug(channel: Channel) -> None:
    """breakpoint() in an unconfined bot: stop its clock, and talk to the terminal instead of its log."""
    import pdb

    channel.tell(wire.NOTE, {"debugging": True})
    keyboard, screen = ("CONIN$", "CONOUT$") if os.name == "nt" else ("/dev/tty", "/dev/tty")
    debugger = pdb.Pdb(stdin=open(keyboard), stdout=open(screen, "w", buffering=1))  # noqa: SIM115
    debugger.set_trace(sys._getframe(1))
