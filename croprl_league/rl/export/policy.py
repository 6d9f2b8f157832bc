"""A neural network as a bot. `export_bot` copies these functions, and all that they use, into the bot's file."""

import json
import threading
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from croprl_league.config.packing import unopened_game
from croprl_league.games.croprl.observations import restore_view
from croprl_league.rl.bookings import bot_action, remembered_bookings
from croprl_league.rl.compiled.features import (
    describe_bookings,
    describe_climate,
    describe_month,
    describe_seat,
    describe_village,
)
from croprl_league.rl.compiled.layout import FEATURE_COUNT, widths
from croprl_league.sim import names
from croprl_league.sim.state import Array

_LAST = threading.local()  # the latest game, because laying one out takes longer than describing a step


class Fields(SimpleNamespace):
    """Stands in for a numpy record, which is much slower to read from Python."""

    __getitem__ = SimpleNamespace.__getattribute__
    __setitem__ = SimpleNamespace.__setattr__


def as_fields(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return [as_fields(item) for item in value] if value.dtype.names else value.tolist()
    return Fields(**{name: as_fields(value[name]) for name in value.dtype.names}) if value.dtype.names else value.item()


def features(obs: Mapping[str, Any], config: Mapping[str, Any], memory: dict[str, Any] | None = None) -> Array:
    """The vector that the environments give, from a bot's two arguments.

    For that of `forum=True`, call it at every step with one dict as `memory`.
    """
    key = config, len(obs["farms"])
    if getattr(_LAST, "key", None) != key:
        _LAST.games, _LAST.key = as_fields(unopened_game(*key)), (json.loads(json.dumps(config)), key[1])
    games = _LAST.games
    restore_view(games, obs)
    out = np.zeros(widths(memory is not None)[0], np.float32)
    describe_climate(games[0], out)
    describe_month(games[0], out)
    describe_village(games[0], out)
    describe_seat(games[0], obs["player"], out)
    if memory is not None:
        describe_bookings(games[0], remembered_bookings(obs, memory), obs["player"], out)
    return out


def uses_forum(layers: list[Array]) -> bool:
    return bool(layers[0].shape[1] > FEATURE_COUNT)


def logits(layers: list[Array], activation: str, signal: Array) -> Array:
    """Of one vector, or of a row for each. `layers` holds weights (out, in) and biases (out,) in turn."""
    for weights, biases in zip(layers[:-2:2], layers[1:-2:2], strict=True):
        signal = signal @ weights.T + biases
        signal = np.tanh(signal) if activation == "tanh" else np.maximum(signal, 0)
    return np.asarray(signal @ layers[-2].T + layers[-1])


def best_action(
    layers: list[Array], activation: str, obs: Mapping[str, Any], config: Mapping[str, Any], memory: dict[str, Any]
) -> Any:
    """The legal action with the highest logit."""
    liking = logits(layers, activation, features(obs, config, memory if uses_forum(layers) else None))
    legal = list(obs["legal_actions"])
    if names.POST_MESSAGE in legal:
        legal += range(names.ACTION_COUNT, len(liking))
    return bot_action(max(legal, key=liking.__getitem__, default=names.WAIT), obs, config)
