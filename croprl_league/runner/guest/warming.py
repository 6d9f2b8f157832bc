"""Plays a toy game in the fork server, so that no fork pays for running the serving code for the first time.

A first run writes to Python's caches and to the code itself, and a fork must copy each page that it writes to.
"""

import os
from types import SimpleNamespace
from typing import Any

from msgpack import packb

from croprl_league.agents import agent_in
from croprl_league.games.parcels import READERS
from croprl_league.runner.guest.channel import Channel
from croprl_league.runner.guest.inputs import Inputs
from croprl_league.runner.guest.serving import answer_steps

_TIMES = 10  # Python 3.11 rewrites a function after eight calls


def warm_up() -> None:
    requests, replies = os.pipe(), os.pipe()
    home: Any = SimpleNamespace(notes={})
    for configuration, parcels in [reader.samples() for reader in READERS.values()] * _TIMES:
        os.write(requests[1], b"".join(map(packb, [*parcels, {"step": 0}, None])))
        channel, agent = Channel(requests[0], replies[1]), agent_in({"agent": lambda obs, config: obs.step})
        inputs = Inputs(packb(configuration), "main.py", agent.arguments)
        answer_steps(agent, inputs, channel.receive(), 0, home, channel)
    for descriptor in *requests, *replies:
        os.close(descriptor)
