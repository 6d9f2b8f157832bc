"""Reads what a bot returned, and explains what was refused."""

import contextlib
import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from croprl_league.sim import names
from croprl_league.text import defuse

_IDS = {name: action for action, name in enumerate(names.ACTION_NAMES)}

_REASONS = {
    names.FIELD_IN_USE: "a crop already stands in the field",
    names.NO_CASH: "your cash does not cover it",
    names.NO_CROP: "no crop stands in the field",
    names.CROP_TOO_YOUNG: "the crop was planted this month",
    names.EMPTY_STORE: "the store is empty",
    names.IN_DEBT: "you already have a loan",
    names.NO_DEBT: "you have no debt",
    names.POST_LIMIT: f"you have already posted {names.POSTS_PER_MONTH} times this month",
}


class Action(NamedTuple):
    id: int  # NO_ACTION if unreadable
    message: str | None
    recorded: Any  # short, plain JSON with no markup, which reads as this same action again


_PLAIN_ACTIONS = tuple(Action(action, None, action) for action in range(names.ACTION_COUNT))


def read_action(returned: Any) -> Action:
    if type(returned) is int and 0 <= returned < names.ACTION_COUNT:
        return _PLAIN_ACTIONS[returned]
    if not (isinstance(returned, Mapping) and "action_id" in returned):
        recorded = _plain(returned)
        return Action(_action_id(recorded), None, recorded)
    recorded = {"action_id": _plain(returned["action_id"])}
    action, message = _action_id(recorded["action_id"]), returned.get("forum_message")
    if action != names.POST_MESSAGE or message is None:
        return Action(action, None, recorded)
    if not isinstance(message, str):
        return Action(names.NO_ACTION, None, recorded | {"forum_message": ["not text"]})
    message = _plain(message)
    return Action(action, message, recorded | {"forum_message": message})


def explain(action: Action, refusal: int) -> str:
    if refusal != names.UNREADABLE:
        return f"{names.ACTION_NAMES[action.id]} is illegal now: {_REASONS[refusal]}."
    if isinstance(action.recorded, dict) and "forum_message" in action.recorded:
        return "Could not read the action: forum_message must be text."
    shown = dict(action.recorded) if isinstance(action.recorded, dict) else action.recorded
    return (
        f"Could not read the action {shown!r:.80}. Return an id from 0 to {names.ACTION_COUNT - 1}, "
        "an action's name, or a dict with action_id."
    )


def _action_id(plain: Any) -> int:
    if isinstance(plain, str):
        return _IDS.get(plain.strip().upper(), names.NO_ACTION)
    return plain if type(plain) is int and 0 <= plain < names.ACTION_COUNT else names.NO_ACTION


def _plain(value: Any) -> Any:
    """A JSON scalar. Whatever can't be one becomes a short description, which names no action."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return defuse(value[: names.MESSAGE_LENGTH])
    if isinstance(value, int | float):
        if not abs(value) < 2**53:
            return "(a number out of range)"
        return int(value) if isinstance(value, int) else float(value)
    if isinstance(value, dict | list):
        with contextlib.suppress(ValueError):  # an integer with more digits than Python will print
            return _plain(reprlib.repr(dict(value) if isinstance(value, dict) else list(value)))
    return _plain(f"({type(value).__name__})")
