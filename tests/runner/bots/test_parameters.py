"""`mybot.py@RISK=0.3`."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.runner.bots.bot import load_bot, make_bot
from croprl_league.runner.bots.parameters import constants, with_parameters

GAME = load_game("croprl")
SOURCE = """\
NOTE = "é"; RISK = 0.1  # how bold
HORIZON: int = 2 * 3
RATE: float = 1
LOW, HIGH, *REST = -1, 5, *range(3)
A = B = 0
GREEDY = False
LIMIT = None
WEIGHTS = [
    1,
    2,
]
DOUBLE = 2 * RISK
UNDONE = 1
if GREEDY:
    UNDONE = 2
def agent(obs):
    RISK = 9
if __name__ == "__main__":
    RISK = 7
"""
BOT = make_bot("mybot", {"main.py": SOURCE.encode()}, "mybot.py")


def values_when_run(bot):
    names = {"__name__": "main"}
    exec(bot.files["main.py"], names)
    return {name: value for name, value in names.items() if name.isupper()}


def test_the_constants_are_the_plain_values_at_the_top_level():
    assert constants(BOT) == {
        **{"NOTE": "é", "RISK": 0.1, "HORIZON": 6, "RATE": 1.0, "LOW": -1, "HIGH": 5, "A": 0, "B": 0},
        **{"GREEDY": False, "LIMIT": None, "WEIGHTS": [1, 2]},
    }


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("RISK=0.3,HORIZON=12", {"RISK": 0.3, "HORIZON": 12, "DOUBLE": 0.6}),
        ("RISK = 1/4, RATE=.5,", {"RISK": 0.25, "DOUBLE": 0.5, "RATE": 0.5}),
        ("HORIZON=1e3,HIGH=-2", {"HORIZON": 1000, "HIGH": -2}),
        ("A=4", {"A": 4}),
        ("GREEDY=true", {"GREEDY": True, "UNDONE": 2}),
        ("LIMIT=3,NOTE=12", {"LIMIT": 3, "NOTE": "12"}),
        ("NOTE='a,B=c@D=e',B=1", {"NOTE": "a,B=c@D=e", "B": 1}),
        ("WEIGHTS=(3,4,5),NOTE=it's", {"WEIGHTS": [3, 4, 5], "NOTE": "it's"}),
    ],
)
def test_only_the_named_constants_change(tmp_path, text, changed):
    (tmp_path / "mybot.py").write_text(SOURCE, encoding="utf-8")
    bot = load_bot(f"{tmp_path}/mybot.py@{text}", GAME)
    assert repr(values_when_run(bot)) == repr(values_when_run(BOT) | changed)
    assert bot.files["main.py"].count(b"\n") == SOURCE.count("\n")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("header", "encoding"), [("", "utf-8"), ("", "utf-8-sig"), ("# coding: cp1252\n", "cp1252")])
def test_the_result_is_the_file_as_its_author_would_have_edited_it(newline, header, encoding):
    def saved(text):
        return make_bot("mybot", {"main.py": (header + text).replace("\n", newline).encode(encoding)})

    bot = with_parameters(saved(SOURCE), {"RISK": np.float64(0.3)})
    assert bot.digest == saved(SOURCE.replace("0.1", "0.3")).digest
    assert (bot.name, json.dumps(bot.parameters)) == ("mybot@RISK=0.3", '{"RISK": 0.3}')
    assert with_parameters(bot, {"A": 0}).name == "mybot@RISK=0.3,A=0"


@settings(max_examples=50, derandomize=True, deadline=None)
@given(risk=st.floats(allow_nan=False, allow_infinity=False), low=st.integers(), weights=st.lists(st.text()))
def test_any_value_arrives_exactly(risk, low, weights):
    values = {"RISK": risk, "LOW": low, "WEIGHTS": weights}
    assert values_when_run(with_parameters(BOT, values)).items() >= values.items()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"RSIK": 1}, "Unknown constant 'RSIK' in mybot. Did you mean 'RISK'"),
        ({"risk": 1}, "Did you mean 'RISK'"),
        ({"RISK": "high"}, "RISK in mybot is a number, now 0.1, so it can't be 'high'"),
        ({"RISK": float("nan")}, "is a number"),
        ({"RISK": True}, "is a number"),
        ({"RISK": "9**9**9**9"}, "is a number"),
        ({"HORIZON": 1.5}, "whole number.*write 6.0 in the file"),
        ({"GREEDY": "2"}, "true or false"),
        ({"LIMIT": object()}, "a plain value"),
        ({"DOUBLE": 1}, "worked out in mybot.py line 12"),
        ({"UNDONE": 1}, "worked out in mybot.py line 14"),
    ],
)
def test_refusals(values, message):
    with pytest.raises(InputError, match=message):
        with_parameters(BOT, values)


def test_constants_in_a_bots_other_modules():
    bot = make_bot("team", {"main.py": b"A = 1", "tuning.py": b"A = 2\nB = 3\nC = 4", "lib/more.py": b"C = 5"})
    assert constants(bot) == {"A": 1, "tuning.A": 2, "B": 3, "lib.more.C": 5, "tuning.C": 4}
    assert with_parameters(bot, {"tuning.A": 7, "B": 8}).files == bot.files | {"tuning.py": b"A = 7\nB = 8\nC = 4"}
    with pytest.raises(InputError, match=r"lib\.more\.C or tuning\.C"):
        with_parameters(bot, {"C": 0})


def test_a_path_that_exists_as_written_wins(tmp_path):
    (tmp_path / "v@A=1.py").write_bytes(b"A = 0")
    assert load_bot(tmp_path / "v@A=1.py", GAME).files == {"main.py": b"A = 0"}
    assert load_bot(tmp_path / "v@A=1.py@A=2", GAME).files == {"main.py": b"A = 2"}


def test_a_bundled_bot_takes_values():
    assert constants(load_bot("monoculture@CROP=WHEAT,PLANT=2", GAME)).items() >= {"CROP": "WHEAT", "PLANT": 2}.items()
