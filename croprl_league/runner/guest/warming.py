"""Plays a toy game in the fork server, so that no fork pays for running the serving code for the first time.

A first run writes to Python's caches and to the code itself, and a fork must copy each page that it writes to.
"""

import os
from types import SimpleNamespace
from typing import Any

from msgpack import packb

from croprl_league.agents import agent_in
from croprl_league.runner.guest.channel import Channel
from croprl_league.runner.guest.inputs import Inputs
from croprl_league.runner.guest.serving import answer_steps

_TIMES = 10  # Python 3.11 rewrites a function after eight calls


def warm_up() -> None:
    requests, replies = os.pipe(), os.pipe()
    steps = b"".join(packb([[step], packb([{"step": step}, packb(["first", "second"])])]) for step in range(_TIMES))
    home: Any = SimpleNamespace(notes={})
    for _ in range(_TIMES):
        os.write(requests[1], steps + packb(None))
        channel, agent = Channel(requests[0], replies[1]), agent_in({"agent": lambda obs, config: obs.first.step})
        answer_steps(agent, Inputs(packb({}), "main.py", agent.arguments), channel.receive(), 0, home, channel)
    for descriptor in *requests, *replies:
        os.close(descriptor)
