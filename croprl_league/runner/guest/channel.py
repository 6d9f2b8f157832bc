"""The bot's end of its pipes to the runner: see wire.py."""

import json
import os
from typing import Any

from croprl_league.runner.guest.inputs import unpacker
from croprl_league.runner.guest.wire import HEADER, NUMBER


class Channel:
    def __init__(self, inward: int, outward: int) -> None:
        self.descriptors, self._inward, self._outward = (inward, outward), inward, outward
        self._requests, self._bytes_read = unpacker(), 0

    def receive(self) -> Any:
        requests = self._requests
        while True:
            if requests.tell() < self._bytes_read:  # asking an empty one costs an exception
                for request in requests:
                    return request
            data = os.read(self._inward, 2**16) or os._exit(0)  # at the pipe's end, the runner has gone
            self._bytes_read += len(data)
            requests.feed(data)

    def send(self, kind: int, body: bytes, seconds: float = 0.0) -> None:
        data = HEADER.pack(len(body), kind, seconds) + body
        while (written := os.write(self._outward, data)) < len(data):
            data = data[written:]

    def send_number(self, number: int, seconds: float) -> None:
        os.write(self._outward, HEADER.pack(number, NUMBER, seconds))

    def tell(self, kind: int, value: Any, seconds: float = 0.0) -> None:
        self.send(kind, json.dumps(value, ensure_ascii=False).encode(errors="replace"), seconds)
