"""Reads the action in a model's reply. It forgives any form of a choice, but never guesses one."""

import json
import re
from typing import Any

from croprl_league.sim import names

MAX_REPLY = 20_000  # characters; of a longer reply, only the end is read

_FINISHED = ("", "stop", "stop_sequence", "eos", "eos_token", "end_turn", "complete")  # as various servers say it

_IDS = {name: action for action, name in enumerate(names.ACTION_NAMES)}
_IDS |= {"HARVEST_AND_SELL": names.HARVEST_SELL, "HARVEST_AND_STORE": names.HARVEST_STORE}
_IDS |= {"FERTILISE": names.FERTILIZE, "TAKE_A_LOAN": names.TAKE_LOAN}
_ANY_NAME = r"(?a:(?<![a-z])({})(?![a-z]))".format("|".join(name.replace("_", r"[\\_ -]{1,2}") for name in _IDS))


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_THOUGHT_TAG = _pattern(r"[<\[](/?)(?:think|thinking|thought|reasoning)[>\]]")
_JSON_FIELD = r'"(?:{})"\s*:\s*("(?:[^"\\]|\\.){{0,2000}}"|\d{{1,9}}(?![\d.]))'
_JSON_ACTION = _pattern(_JSON_FIELD.format("action|action_id"))
_JSON_MESSAGE = _pattern(_JSON_FIELD.format("message|forum_message"))
_MESSAGE = _pattern(r"\b(?:forum_|post[_ ])?message[*_` ]{0,5}:[*` \t]{0,5}(.+)")
_LABEL = _pattern(
    r"(?<!last )(?<!previous )(?<!worst )(?<!/)\b(?:action(?:_id)?|answer)[*_`\"' ]{0,5}[:=>]"
    r"|\b(?:the|my|best|final|chosen) (?:action|answer) is\b:?"
)
_NAME = _pattern(_ANY_NAME)
_NUMBER = re.compile(r"[\s*`\"'(\[<#:]{0,20}(\d{1,9})(?![\d%]|[.,]\d)")
_UNDECIDED = _pattern(r"[*`\"' ]{0,5}(?:\?|(?:or|is|would)\b|/)")  # just after a name
_DOUBT = _pattern(
    r"\?|n['’]t\b|\b(?:not|never|avoid|if|unless|whether|when|once|or|could|might|maybe|perhaps|later"
    r"|(?<!until )(?<!for )(?<!the )next)\b"
)
_RESOLVE = _pattern(
    r"\b(?:(?:I|we)(?:['’]ll| will| shall| should| choose| pick| am going|['’]m going)|let['’]s)"
    rf"(?: (?:now|just|simply|choose|go with|to)){{0,3}}[ *`\"':]{{1,5}}{_ANY_NAME}"
)
_ONLY_A_NAME = _pattern(rf"[\W\d_]{{0,20}}(?:so,? )?{_ANY_NAME}(?: now| it| the \w+)?[\W\d_]{{0,20}}")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
_MID_SENTENCE = _pattern(r"(?:[,:;(]|\b(?:because|since|but|and|or|so|if|as|that|the|an?|to|of|is|would|I))\s*\Z")


def parse_reply(reply: str | None, finish_reason: str | None = None) -> dict[str, Any] | None:
    """The action that a model's reply settles on, as a bot may return it, or None if there is none.

    It tries JSON, then the last `ACTION:` label, then a sentence that states a choice, then a bare id.
    Pass the server's `finish_reason`: the text alone doesn't always show that it was cut off.
    """
    if is_cut_off(reply, finish_reason):
        return None
    text = _THOUGHT_TAG.split(reply or "")[-1][-MAX_REPLY:]
    if fields := list(_JSON_ACTION.finditer(text)):
        is_whole = "}" in text[fields[-1].end() :] or ("{" not in text and fields[-1][1].endswith('"'))
        action = _labelled(fields[-1][1]) if is_whole else None
        messages = [_json_text(each) for each in _JSON_MESSAGE.findall(text)]
    else:
        messages = [each.strip().strip('"') for each in _MESSAGE.findall(text)]
        # What is posted may name actions too, and must not be read as the choice.
        action = _chosen(_MESSAGE.sub(lambda line: "POST_MESSAGE" if line[0][:4].lower() == "post" else "", text))
    if action is None or action >= names.ACTION_COUNT:
        return None
    if action == names.POST_MESSAGE and messages:
        return {"action_id": action, "forum_message": messages[-1][: names.MESSAGE_LENGTH]}
    return {"action_id": action}


def is_cut_off(reply: str | None, finish_reason: str | None) -> bool:
    """The server stopped it, or it is still thinking."""
    return (finish_reason or "").lower() not in _FINISHED or _THOUGHT_TAG.findall(reply or "")[-1:] == [""]


def _chosen(text: str) -> int | None:
    if _MID_SENTENCE.search(text.rstrip()[-20:]):
        return None
    _, *labelled = _LABEL.split(text)
    action = next((each for each in map(_labelled, reversed(labelled)) if each is not None), None)
    if action is not None or "ACTION:" in text.upper():  # then the prose may name only what was rejected
        return action
    return _stated(text)


def _labelled(text: str) -> int | None:
    """What follows a label. A name beats a number, which may be only the number of an item in a list."""
    line = text.lstrip("*_` \t\r\n").partition("\n")[0]
    if found := _NAME.search(line):
        return None if _DOUBT.search(line, 0, found.start()) or _UNDECIDED.match(line, found.end()) else _id(found)
    number = _NUMBER.match(line)
    return int(number[1]) if number and not _UNDECIDED.match(line, number.end()) else _bare(line)


def _stated(text: str) -> int | None:
    """The last sentence that names an action must choose it. Most that name one only weigh it."""
    sentences = _SENTENCE_END.split(text.strip())
    last = next((sentence for sentence in reversed(sentences) if _NAME.search(sentence)), None)
    if last is None:
        return _bare(text)
    found = _ONLY_A_NAME.fullmatch(last) or _RESOLVE.search(last)
    if not found or _DOUBT.search(last):
        return None
    is_whole = text.rstrip("*_`\"') \t\r\n").endswith((".", "!", found[1])) or found[0] == text.strip()
    return _id(found) if is_whole else None


def _bare(text: str) -> int | None:
    if text.strip('*`.!" \r\n').upper() == "HARVEST":  # only alone: in a sentence it is mostly a noun
        return names.HARVEST_SELL
    number = _NUMBER.match(text)
    return int(number[1]) if number and not re.search(r"[\w?]", text[number.end() :]) else None


def _id(found: re.Match[str]) -> int:
    return _IDS[re.sub(r"[\\_ -]+", "_", found[1].upper())]


def _json_text(literal: str) -> str:
    try:
        return str(json.loads(literal, strict=False))
    except ValueError:
        return literal.strip('"')
