"""`annotate`: a bot's note on its answer. Bots' processes import this."""

import json
from collections.abc import Iterable, Mapping
from operator import index
from typing import Any

NOTE_BYTES = 48 * 1024  # as JSON
MOST_MESSAGES = 100
MOST_TOKENS = 10**9
REASON_LENGTH = 80

_GAP = "\n[…]\n"

outbox: dict[str, Any] = {}  # a league's process sends this before each answer. Anywhere else, nobody reads it


def annotate(
    text: str = "",
    *,
    fallback: str = "",
    messages: Iterable[Mapping[str, str]] = (),
    prompt_tokens: int = 0,
    completion_tokens: int = 0,
) -> None:
    """Attach a note to the answer that this bot is about to give. The rules and its rivals never see it.

    `fallback` says in a few words why the answer is only a stand-in, and the standings count it. `messages` is a chat,
    each with a `role` and a `content`. A later call in the same step replaces the note.
    """
    chat = [(str(message["role"])[:20], str(message["content"])) for message in messages]
    note: dict[str, Any] = {
        "step": 0,  # the runner fills in these two
        "seat": 0,
        "fallback": str(fallback or "")[:REASON_LENGTH],
        "prompt_tokens": min(max(index(prompt_tokens), 0), MOST_TOKENS),
        "completion_tokens": min(max(index(completion_tokens), 0), MOST_TOKENS),
    }
    text, longest = str(text), NOTE_BYTES
    while True:
        note["clipped"] = len(chat) > MOST_MESSAGES or any(len(said) > longest for _, said in [("", text), *chat])
        note["text"] = _clipped(text, longest)
        note["messages"] = [{"role": role, "content": _clipped(said, longest)} for role, said in chat[-MOST_MESSAGES:]]
        if len(json.dumps(note, ensure_ascii=False).encode(errors="replace")) <= NOTE_BYTES:
            break
        longest = longest * 3 // 4
    outbox["move"] = note


def _clipped(text: str, longest: int) -> str:
    """A reply's end matters as much as its start."""
    return text if len(text) <= longest else text[: longest // 2] + _GAP + text[len(text) - longest // 2 :]
