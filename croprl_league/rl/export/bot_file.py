"""Writes a trained policy as one bot file that needs only numpy."""

import base64
import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from croprl_league.errors import InputError, choose
from croprl_league.rl.compiled.layout import FEATURE_COUNT
from croprl_league.rl.export.linking import standalone_source
from croprl_league.rl.export.policy import best_action
from croprl_league.sim.names import ACTION_COUNT, RULES_VERSION
from croprl_league.sim.state import Array

_BOT = '''"""A trained CropRL policy. Written by croprl_league.rl.export_bot (format 1) for rules {version}."""

import base64
import io
{source}


WEIGHTS = """
{weights}"""
LAYERS = list(np.load(io.BytesIO(base64.b64decode(WEIGHTS))).values())


def agent(obs, config):
    return best_action(LAYERS, {activation!r}, obs, config)
'''


def export_bot(layers: Sequence[tuple[Any, Any]], activation: str, path: str | os.PathLike[str]) -> Path:
    """Write a bot that plays the legal action with the highest logit.

    `layers` are the (weights, biases) of a perceptron from the features to the 15 logits, with weights shaped
    (outputs, inputs) as in torch. `activation`, "tanh" or "relu", follows each layer but the last.
    """
    activation = choose("activation", activation, ["tanh", "relu"])
    archive = io.BytesIO()
    np.savez(archive, *_checked(layers))
    weights = base64.encodebytes(archive.getvalue()).decode()
    text = _BOT.format(
        version=RULES_VERSION, source=standalone_source(best_action), weights=weights, activation=activation
    )
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def _checked(layers: Sequence[tuple[Any, Any]]) -> list[Array]:
    arrays, width = [], FEATURE_COUNT
    for number, layer in enumerate(layers, start=1):
        weights, biases = (np.asarray(part, np.float32) for part in layer)
        if biases.ndim != 1 or weights.shape != (len(biases), width):
            raise InputError(
                f"Layer {number} has weights {weights.shape} and biases {biases.shape}, "
                f"but needs (outputs, {width}) and (outputs,)."
            )
        if not (np.isfinite(weights).all() and np.isfinite(biases).all()):
            raise InputError(f"Layer {number} holds NaN or infinity. Did training diverge?")
        arrays += [weights, biases]
        width = len(biases)
    if width != ACTION_COUNT:
        raise InputError(f"The last layer has {width} outputs, but needs one for each of the {ACTION_COUNT} actions.")
    return arrays
