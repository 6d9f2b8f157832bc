"""The parts of a bot's replies that the runner must check for itself."""

from typing import Any

import msgspec

from croprl_league.replays import notes
from croprl_league.runner import limits


class Note(msgspec.Struct):
    converted: list[str] = []  # types in its actions that are not plain JSON
    debugging: bool = False
    waits: bool = False  # for a server, and takes next to no CPU
    warning: str = ""
    missed: list[str] = []  # environment variables that it looked for in vain
    move: notes.Note | None = None  # on the answer that follows


def too_intricate(body: bytes, answer: Any) -> bool:
    """Past the limits that the bot's process applies, unless the bot has gone round them."""
    if body.count(b"[") + body.count(b"{") <= limits.ACTION_DEPTH:
        return False
    level, containers = [answer] if type(answer) in (dict, list) else [], 0
    for _ in range(limits.ACTION_DEPTH):
        if not level:
            break
        containers += len(level)
        contents = (value.values() if type(value) is dict else value for value in level)
        level = [item for items in contents for item in items if type(item) in (dict, list)]
    return bool(level) or containers > limits.ACTION_CONTAINERS
