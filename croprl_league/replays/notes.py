"""What bots noted beside their answers, as a replay keeps it: under `notes`, which Kaggle's own code never reads."""

from typing import Annotated

import msgspec

from croprl_league.errors import InputError
from croprl_league.notes import MOST_MESSAGES, MOST_TOKENS, REASON_LENGTH
from croprl_league.text import printable

Tokens = Annotated[int, msgspec.Meta(ge=0, le=MOST_TOKENS)]


class Message(msgspec.Struct, gc=False):
    role: str
    content: str


class Note(msgspec.Struct, omit_defaults=True):
    """See `croprl_league.annotate`. Its words are the bot's own: show them only as text."""

    step: int
    seat: int
    text: str = ""
    fallback: Annotated[str, msgspec.Meta(max_length=REASON_LENGTH)] = ""
    messages: Annotated[list[Message], msgspec.Meta(max_length=MOST_MESSAGES)] = []
    prompt_tokens: Tokens = 0
    completion_tokens: Tokens = 0
    clipped: bool = False  # some of its text or messages did not fit


def read_notes(text: msgspec.Raw, source: str) -> list[Note]:
    try:
        return msgspec.json.decode(text, type=list[Note])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{source} has damaged notes: {printable(str(error)[:200])}.") from None
