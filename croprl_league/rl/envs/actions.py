"""Reads the actions that a learner gives."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from croprl_league.errors import InputError
from croprl_league.sim.state import Array


def checked_actions(actions: Any, shape: tuple[int, ...]) -> Array:
    """Compiled code checks no bounds, so this must. An id that names no action is the game's to punish."""
    try:
        chosen = np.asarray(actions)
    except (ValueError, TypeError, RuntimeError) as error:  # ragged, or a tensor on another device
        raise InputError(f"Actions must be integers of shape {shape}, but can't be read as that: {error}") from None
    if chosen.shape != shape or chosen.dtype.kind not in "iu":
        raise InputError(f"Actions are {chosen.dtype} of shape {chosen.shape}, but must be integers of shape {shape}.")
    return chosen if chosen.flags.carray and chosen.dtype == np.int64 else np.array(chosen, np.int64, order="C")


def plain_action(action: Any) -> Any:
    """One seat's action as a bot would return it. A tensor or an array, of any library, must hold one id."""
    if type(action) is int or type(action) is np.int64:
        return int(action)
    if isinstance(action, Mapping) and "action_id" in action:
        return {**action, "action_id": plain_action(action["action_id"])}
    if not hasattr(action, "shape"):
        return action
    try:
        value = action.item()
    except (ValueError, TypeError, RuntimeError, AttributeError):
        value = None
    if type(value) not in (int, str):
        raise InputError(f"The action is {action!r:.80}, but must be one whole number.")
    return value
