"""Writes a trained policy as one bot file that needs only numpy, and reads it back."""

import base64
import hashlib
import io
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from croprl_league.errors import InputError, choose
from croprl_league.rl.compiled.layout import widths
from croprl_league.rl.export.linking import standalone_source
from croprl_league.rl.export.policy import best_action
from croprl_league.sim.names import RULES_VERSION
from croprl_league.sim.state import Array

FORMAT_VERSION = 2
_BOT = '''"""A trained CropRL policy. Written by croprl_league.rl.export_bot (format {format}) for rules {rules}."""

import base64
import io
{source}


WEIGHTS = """
{weights}"""
LAYERS = list(np.load(io.BytesIO(base64.b64decode(WEIGHTS))).values())
MEMORY = {{}}


def agent(obs, config):
    return best_action(LAYERS, {activation!r}, obs, config, MEMORY)
'''
_SEAL = "\n\n# While the text above has this hash, training can play the weights directly: "
_FIRST_LINE = re.compile(r"[^\n]*Written by croprl_league\.rl\.export_bot \(format (\d{1,9})\) for rules ([\d.]*\d)")
_PARTS = re.compile(r'WEIGHTS = """([^"]*)""".*best_action\(LAYERS, \'(tanh|relu)\'', re.DOTALL)


class Policy(NamedTuple):
    layers: list[Array]  # weights (out, in) and biases (out,) in turn
    activation: str


def export_bot(layers: Sequence[tuple[Any, Any]], activation: str, path: str | os.PathLike[str]) -> Path:
    """Write a bot that plays the legal action with the highest logit.

    `layers` are the (weights, biases) of a perceptron from the features to the actions' logits, with weights shaped
    (outputs, inputs) as in torch. `activation`, "tanh" or "relu", follows each layer but the last.
    """
    activation = choose("activation", activation, ["tanh", "relu"])
    archive = io.BytesIO()
    np.savez(archive, *_checked(layers))
    weights = base64.encodebytes(archive.getvalue()).decode()
    text = _BOT.format(
        format=FORMAT_VERSION,
        rules=RULES_VERSION,
        source=standalone_source(best_action),
        weights=weights,
        activation=activation,
    )
    path = Path(os.path.expanduser(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}{_SEAL}{_digest(text)}\n", encoding="utf-8")
    return path


def exported_policy(source: bytes, name: str) -> Policy | None:
    """The network in a file that `export_bot` wrote and nobody has edited since. None of its code is run.

    A file of an older format, or for other rules, has none: its own code must play it.
    """
    whole = source.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    written = _FIRST_LINE.match(whole)
    if written and int(written[1]) > FORMAT_VERSION:
        raise InputError(
            f"{name} is an exported policy of format {written[1]}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade croprl-league to train against it."
        )
    if not written or (int(written[1]), written[2]) != (FORMAT_VERSION, RULES_VERSION):
        return None
    text, _, seal = whole.rpartition(_SEAL)
    if seal.strip() != _digest(text) or not (parts := _PARTS.search(text)):
        return None
    arrays = list(np.load(io.BytesIO(base64.b64decode(parts[1]))).values())
    return Policy(_checked(list(zip(arrays[::2], arrays[1::2], strict=True))), parts[2])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _checked(layers: Sequence[tuple[Any, Any]]) -> list[Array]:
    forum = len(layers) > 0 and np.shape(layers[0][0])[-1:] == widths(forum=True)[:1]
    arrays, (width, actions) = [], widths(forum)
    for number, layer in enumerate(layers, start=1):
        if len(layer) != 2:
            raise InputError(f"Layer {number} is not a pair. Give each layer as (weights, biases).")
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
    if width != actions:
        raise InputError(f"The last layer has {width} outputs, but needs one for each of the {actions} actions.")
    return arrays
