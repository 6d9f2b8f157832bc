import ast
import hashlib
import sys

import numpy as np
import pytest

import croprl_league
from croprl_league.errors import InputError
from croprl_league.rl import FEATURE_NAMES, BatchEnv, export_bot
from croprl_league.rl.export.bot_file import exported_policy
from tests.rl.support import RICH, bot_arguments, load_agent, random_game, random_layers


@pytest.mark.parametrize(("activation", "function"), [("tanh", np.tanh), ("ReLU", lambda signal: signal.clip(0))])
def test_the_bot_chooses_as_the_network_does_on_the_envs_vectors(tmp_path, activation, function):
    (first, first_bias), (last, last_bias) = layers = random_layers(len(FEATURE_NAMES), 32, 15)
    agent, chosen = load_agent(export_bot(layers, activation, tmp_path / "new folder/bot.py")), set()
    for seed, players in (1, 4), (2, 4), (3, 1):  # one loaded bot meets several climates
        settings = RICH | {"marketClimate": "random", "maxMonths": 30}
        env = BatchEnv(1, players, settings)
        seen, info = env.reset(seed=seed)
        for episode, actions in random_game(settings, seed, players):
            if actions:
                logits = function(seen[0] @ first.T + first_bias) @ last.T + last_bias
                expected = np.where(info["action_mask"][0], logits, -np.inf).argmax(1).tolist()
                assert [agent(*bot_arguments(episode, seat)) for seat in range(players)] == expected
                chosen.update(expected)
                seen, *_, info = env.step([actions])
    assert len(chosen) > 4


def test_the_bot_needs_only_numpy_and_plays_under_kaggle(tmp_path):
    path = export_bot(random_layers(len(FEATURE_NAMES), 15), "tanh", tmp_path / "bot.py")
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    imports = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imports |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {name.partition(".")[0] for name in imports} - sys.stdlib_module_names == {"numpy"}
    last = croprl_league.make(configuration={"maxMonths": 3, "seed": 0}).run([str(path), "starter"])[-1][0]
    assert (last.status, last.observation.total_penalties) == ("DONE", 0)


@pytest.mark.parametrize(
    ("layers", "activation", "message"),
    [
        (random_layers(10, 15), "tanh", "Layer 1 has weights"),
        (random_layers(len(FEATURE_NAMES), 14), "tanh", "has 14 outputs"),
        (random_layers(len(FEATURE_NAMES), 15), "gelu", "Unknown activation"),
        ([(np.full((15, len(FEATURE_NAMES)), np.nan), np.zeros(15))], "tanh", "NaN"),
        ([np.zeros((15, len(FEATURE_NAMES))), np.zeros(15)], "tanh", "Layer 1 is not a pair"),
    ],
)
def test_bad_networks_are_refused(tmp_path, layers, activation, message):
    with pytest.raises(InputError, match=message):
        export_bot(layers, activation, tmp_path / "bot.py")
    assert not list(tmp_path.iterdir())


def test_a_path_may_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert export_bot(random_layers(len(FEATURE_NAMES), 15), "tanh", "~/bot.py") == tmp_path / "bot.py"


def resealed(path, old, new):
    """The file as another release would have written it."""
    text, mark, seal = path.read_text("utf-8").replace(old, new, 1).rpartition("\n\n# While")
    return f"{text}{mark}{seal.rpartition(' ')[0]} {hashlib.sha256(text.encode()).hexdigest()[:16]}\n".encode()


def test_training_takes_the_weights_only_from_its_own_format_and_rules(tmp_path):
    path = export_bot(random_layers(len(FEATURE_NAMES), 15), "tanh", tmp_path / "bot.py")
    assert exported_policy(resealed(path, "(format 2)", "(format 2)"), "bot").activation == "tanh"
    for old, new in ("(format 2)", "(format 1)"), ("rules 1.0.0", "rules 2.0.0"):
        assert exported_policy(resealed(path, old, new), "bot") is None  # so it plays by its own code
    path.write_bytes(resealed(path, "(format 2)", "(format 3)"))
    with pytest.raises(InputError, match=r"bot is an exported policy of format 3.*Upgrade"):
        BatchEnv(1, opponents=[str(path)])
