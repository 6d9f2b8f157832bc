"""The messages between a runner and a bot's process.

The runner is trusted, and sends msgpack after a length: first a job, then an observation for each step.
The bot is not, and sends size-capped JSON after a header.
"""

import json
import os
import struct
from typing import Any

LENGTH = struct.Struct("<I")
HEADER = struct.Struct("<IBf")  # the body's length, its kind, and the seconds that the bot says it took

# Kinds of reply. A NOTE is a remark on the side; each of the others answers a request.
# COMPILED is not JSON: the runner never reads it, and only hands it to the same bot's later processes.
ANSWER, UNREADABLE, RAISED, NOTE, COMPILED = range(5)

# Kinds of job. A survey or a rehearsal ends with a request of None, for what it has compiled.
PLAY, PROBE, SURVEY, REHEARSE = "play", "probe", "survey", "rehearse"
NOTHING = b"\xc0"  # None, in msgpack

KAGGLE_FOLDER = "/kaggle_simulations/agent"
REFUSAL = "[sandbox] Refused "  # starts a line in a bot's log


class Channel:
    """The bot's end."""

    def __init__(self, inward: int, outward: int) -> None:
        self.descriptors, self._inbox = (inward, outward), b""
        self._inward, self._outward = inward, outward

    def receive(self) -> bytes:
        data, start = self._inbox or self._read(), LENGTH.size
        while len(data) < start or len(data) < (end := start + LENGTH.unpack_from(data)[0]):
            data += self._read()
        self._inbox = data[end:]
        return data[start:end]

    def send(self, kind: int, body: bytes, seconds: float = 0.0) -> None:
        data = HEADER.pack(len(body), kind, seconds) + body
        while data:
            data = data[os.write(self._outward, data) :]

    def tell(self, kind: int, value: Any, seconds: float = 0.0) -> None:
        self.send(kind, json.dumps(value, ensure_ascii=False).encode(errors="replace"), seconds)

    def _read(self) -> bytes:
        return os.read(self._inward, 2**16) or os._exit(0)  # at the end of the pipe, the runner has gone
