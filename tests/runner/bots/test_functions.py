"""Functions and objects from a notebook or a script."""

import functools
import importlib
import linecache
import os
import subprocess
import sys
import threading

import pytest

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.runner.bots.bot import load_bot, load_bots

GAME = load_game("croprl")
CELL = """
import dataclasses, enum, functools
import numpy as np
from random import random

TOKEN = "not for the bot"
WEIGHTS, CROPS = np.arange(3.0), {"corn", "wheat", "matcha", "quinoa"}

class Mood(enum.Enum):
    CALM = 1

@dataclasses.dataclass
class Farmer:
    bonus: int
    def __call__(self, obs):
        CROPS.add("rice")
        return self.act(obs)
    def act(self, obs):
        print(WEIGHTS.sum() + self.bonus + Mood.CALM.value + size(), "rice" in {"rice", "oats", "rye"})

def size():
    return len(CROPS)

def closure(bonus):
    return lambda obs, config: Farmer(bonus + config.maxMonths).act(obs)

def lucky(obs):
    print(random())

def broken(obs):
    return 1 / obs.step

@functools.cache
def total(n):
    return n and n + total(n - 1)

class Lazy:
    @functools.cached_property
    def value(self):
        return total(4)
    def __call__(self):
        print(self.value, total.cache_info().maxsize)
"""


@pytest.fixture
def cell(monkeypatch):
    """As IPython runs one: its source is only in linecache."""
    names, file = {"__name__": "__main__"}, "/ipykernel_1/2.py"
    monkeypatch.setitem(linecache.cache, file, (0, None, CELL.splitlines(True), file))
    exec(compile(CELL, file, "exec"), names)
    return names


@pytest.mark.parametrize(
    ("expression", "name", "printed"),
    [
        ("Farmer(10)", "Farmer", "19.0 True"),
        ("Farmer(10).act", "Farmer", "18.0 True"),
        ("Lazy()", "Lazy", "10 None"),
        ("closure(20)", "lambda", "31.0 True"),
        ("partial(Farmer.act, Farmer(30))", "act", "38.0 True"),
    ],
)
def test_a_callable_plays_with_the_values_that_it_uses(arena, cell, expression, name, printed):
    bot = load_bot(eval(expression, cell | {"partial": functools.partial}), GAME)
    assert (bot.name, arena.printed(bot)[0]) == (name, printed)
    assert not any(b"not for the bot" in content for content in bot.files.values())


def test_the_global_generators_are_seeded_by_the_game(arena, cell):
    first, again, other = (arena.printed(cell["lucky"], seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_an_error_names_the_users_line(arena, cell):
    seat = arena.alone(cell["broken"])
    assert seat.failure.message.startswith("cell of broken line 31: ZeroDivisionError")
    assert "return 1 / obs.step" in seat.log


def test_the_hash_follows_the_values(cell):
    digests = [load_bot(cell["closure"](bonus), GAME).digest for bonus in (1, 1, 2)]
    cell["WEIGHTS"][0] = 5
    assert digests[0] == digests[1]
    assert len({*digests, load_bot(cell["closure"](1), GAME).digest}) == 3


def test_equal_networks_have_one_hash():
    torch = pytest.importorskip("torch")
    networks = [torch.nn.Linear(2, 3) for _ in range(3)]
    networks[1].load_state_dict(networks[0].state_dict())
    first, same, other = (load_bot(network, GAME).digest for network in networks)
    assert first == same != other


def test_the_hash_is_the_same_in_another_process_and_folder(tmp_path):
    ending = """
from croprl_league.games import load_game
from croprl_league.runner.bots.bot import load_bot
print(load_bot(Farmer(1), load_game("croprl")).digest)
"""
    digests = set()
    for seed in "12":
        (tmp_path / seed).mkdir()
        (tmp_path / seed / "main.py").write_text(CELL + ending)
        environment = os.environ | {"PYTHONHASHSEED": seed}
        digests.add(subprocess.check_output([sys.executable, "main.py"], cwd=tmp_path / seed, env=environment))
    assert len(digests) == 1


@pytest.mark.parametrize(("extra", "risk"), [("", "2"), ("LOCK = threading.Lock()", "1")])
def test_a_function_from_the_authors_module(arena, tmp_path, monkeypatch, extra, risk):
    arena.write("42", "table.txt")
    arena.write("print('late')", "late_part.py")
    source = f"""
        import os, threading
        HERE, RISK, LOCK = os.path.dirname(__file__), 1, None
        {extra}
        def agent(obs):
            import late_part
            print(RISK, open(os.path.join(HERE, "table.txt")).read(), LOCK and "")
    """
    arena.write(source, "own_farmer.py")
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("own_farmer")
    module.RISK = 2
    bot = load_bot(module.agent, GAME)
    del sys.modules["own_farmer"]
    assert arena.printed(bot)[1].split()[:2] == [risk, "42"]
    assert bool(bot.notes) == bool(extra)


def test_what_cannot_be_sent_is_named(cell):
    cell["WEIGHTS"] = {"guard": [threading.Lock()]}
    with pytest.raises(InputError, match=r"because of WEIGHTS\['guard'\]\[0\] \(cannot pickle"):
        load_bot(cell["closure"](1), GAME)


@pytest.mark.parametrize(
    ("given", "message"),
    [(dict, "is a class"), (lambda a, b, c: 0, r"not a function of \(obs\)"), (3, "3 is not a bot"), ("", "is empty")],
)
def test_refusals(given, message):
    with pytest.raises(InputError, match=message):
        load_bots([given], GAME)
