"""The errors that users see, and the wording that they share."""

import shlex
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class InputError(ValueError):
    """Something that the user gave is wrong. The message names the input, the cause and the way out."""


class RunnerError(Exception):
    """A fault of the machine or of the runner, not of a bot or of the user."""


def unknown(kind: str, name: object, known: Iterable[str], where: str = "") -> InputError:
    """The error for a name that isn't known, with the nearest one that is."""
    by_folded = {choice.casefold(): choice for choice in known}
    nearest = get_close_matches(str(name).casefold()[:100], by_folded, n=1)
    hint = f"Did you mean {by_folded[nearest[0]]!r}?" if nearest else f"Choose from: {', '.join(by_folded.values())}."
    return InputError(f"Unknown {kind} {name!r:.100}{f' in {where}' if where else ''}. {hint}")


def choose(kind: str, name: object, known: Iterable[str]) -> str:
    """The known name that `name` means, in any letter case."""
    choices = list(known)
    for choice in choices:
        if choice.casefold() == str(name).casefold():
            return choice
    raise unknown(kind, name, choices)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} is {value!r:.80}, but must be a whole number from {low:,} to {high:,}.")
    return int(value)


def command_line(*words: object) -> str:
    """A command to suggest, quoted so that it can be pasted."""
    return f"croprl {shlex.join(map(str, words))}"
