"""A neural network as a bot. `export_bot` copies these functions, and all that they use, into the bot's file."""

import json
import threading
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from croprl_league.config.packing import unopened_game
from croprl_league.games.croprl.observations import restore_view
from croprl_league.rl.compiled.features import describe_month, describe_seat
from croprl_league.rl.compiled.layout import FEATURE_COUNT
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


def features(obs: Mapping[str, Any], config: Mapping[str, Any]) -> Array:
    """The vector that the environments give, from a bot's two arguments."""
    key = config, len(obs["farms"])
    if getattr(_LAST, "key", None) != key:
        _LAST.games, _LAST.key = as_fields(unopened_game(*key)), (json.loads(json.dumps(config)), key[1])
    games = _LAST.games
    restore_view(games, obs)
    out = np.zeros(FEATURE_COUNT, np.float32)
    describe_month(games[0], out)
    describe_seat(games[0], obs["player"], out)
    return out


def best_action(layers: list[Array], activation: str, obs: Mapping[str, Any], config: Mapping[str, Any]) -> int:
    """The legal action with the highest logit. `layers` holds weights (out, in) and biases (out,) in turn."""
    signal = features(obs, config)
    for weights, biases in zip(layers[:-2:2], layers[1:-2:2], strict=True):
        signal = weights @ signal + biases
        signal = np.tanh(signal) if activation == "tanh" else np.maximum(signal, 0)
    logits = layers[-2] @ signal + layers[-1]
    return int(max(obs["legal_actions"], key=logits.__getitem__, default=names.WAIT))
