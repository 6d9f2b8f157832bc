import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croprl_league.errors import InputError
from croprl_league.league.tuning.parameters import read_space
from croprl_league.league.tuning.space import Choice, Parameter, Range
from croprl_league.runner.bots.bot import make_bot
from croprl_league.runner.bots.parameters import constants, with_parameters

SOURCE = 'RISK = 0.5\nHOLD = 3\nMODE = "calm"\nBOLD = False\nPLAN = (1, 2)\nCAP = None\ndef agent(obs): return 0\n'
BOT = make_bot("mybot", {"main.py": SOURCE.encode()})


@pytest.mark.parametrize(
    ("text", "python", "expected"),
    [
        ("RISK=0:1", (0, 1), Range("RISK", 0.5, 0.0, 1.0)),
        (" RISK = -1.5 : 2 ", (np.float32(-1.5), np.int64(2)), Range("RISK", 0.5, -1.5, 2.0)),
        ("RISK=1e-3:10:LOG", (0.001, 10, "log"), Range("RISK", 0.5, 0.001, 10.0, log=True)),
        ("HOLD=0:6", range(7), Range("HOLD", 3, 0, 6, whole=True)),
        ("HOLD=1,2,8", [1, 2, 8, 2], Choice("HOLD", 3, [1, 2, 8])),
        ("MODE=calm, a:b,7", ("calm", "a:b", "7"), Choice("MODE", "calm", ["calm", "a:b", "7"])),
        ("MODE='a,b','c'", ["a,b", "c"], Choice("MODE", "calm", ["a,b", "c"])),
        ("MODE=[a, b]", ["a", "b"], Choice("MODE", "calm", ["a", "b"])),
        ("MODE=['a', 'b']", ["a", "b"], Choice("MODE", "calm", ["a", "b"])),
        ("MODE=“a”,“b”", ["a", "b"], Choice("MODE", "calm", ["a", "b"])),
        ("MODE=a,b,", ["a", "b"], Choice("MODE", "calm", ["a", "b"])),
        ("CAP=none,5", [None, 5], Choice("CAP", None, [None, 5])),
        ("BOLD=true,False", (True, False), Choice("BOLD", False, [True, False])),
        ("PLAN=(1,2),(3,)", [(1, 2), (3,)], Choice("PLAN", [1, 2], [[1, 2], [3]])),
        ("CAP=None,5", [None, 5], Choice("CAP", None, [None, 5])),
    ],
)
def test_text_and_python_ask_for_the_same_and_it_survives_storing(text, python, expected):
    for request in text, [text], {expected.name: python}:
        (read,) = read_space(BOT, request)
        assert repr(msgspec.json.decode(msgspec.json.encode(read), type=Parameter)) == repr(expected)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ([], "mybot has: RISK, HOLD"),
        ("RISC=0:1", "Did you mean 'RISK'"),
        ("RISK", "nothing to search"),
        ("RISK=0.3", "nothing to search"),
        ("RISK=1:0", "LOW below HIGH"),
        ("RISK=0:1e-322", "too narrow"),
        ("RISK=0:inf", "LOW below HIGH"),
        ("RISK=nan:1", "LOW below HIGH"),
        ("RISK=0:1:log", "above 0"),
        ("RISK=0:1:0.1", "not a range"),
        ("RISK=0,1:0,9", "not a range"),
        ("RISK=0,1,0,9", "repeats a choice"),
        ("HOLD=1,000,2,000", "repeats a choice"),
        ("RISK=low,high", "is a number"),
        ("HOLD=0.5:6", r"write 3\.0 in the file"),
        ("BOLD=0:1", "true or false"),
        (["RISK=0:1", "RISK=0:2"], "twice"),
        ({"HOLD": list(range(51))}, "over 50 choices"),
        ({"RISK": (0.1, 0.2, 0.3)}, "choices as a list"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(request_, message):
    with pytest.raises(InputError, match=message):
        read_space(BOT, request_)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(1e-6, 1e6), st.floats(1.001, 1e4), st.floats(0, 1), st.booleans(), st.booleans())
def test_every_position_is_a_value_in_the_range_and_leads_back_to_it(low, ratio, at, whole, log):
    low, high = (int(low) + 1, int(low * ratio) + 2) if whole else (low, low * ratio)
    one = Range("X", low, low, high, whole, log)
    value = one.value(at)
    assert low <= value <= high and isinstance(value, int) == whole
    assert one.value(one.position(value)) == value if whole else one.position(value) == pytest.approx(at, abs=1e-3)


@pytest.mark.parametrize(
    ("original", "choices"),
    [
        ({1: 0.5}, [{1: 0.5}, {1: 1.0, 2: 0.0}]),
        ([(1, 2)], [[(1, 2)], [(3, 4)]]),
        ({(1, 2)}, [{(1, 2)}, {(3, 4)}]),
        (None, [None, (1, 2)]),
        ({"a": 1}, [{"a": 1}, {"a": (2, 3)}]),
    ],
)
def test_a_choice_reaches_the_bot_as_it_was_given_though_json_cannot_hold_it(original, choices):
    bot = make_bot("mybot", {"main.py": f"TABLE = {original!r}\n".encode()})
    for request in {"TABLE": choices}, f"TABLE={repr(choices)[1:-1]}":
        stored = msgspec.json.decode(msgspec.json.encode(*read_space(bot, request)), type=Parameter)
        assert [constants(with_parameters(bot, {"TABLE": one}))["TABLE"] for one in stored.options] == choices
        assert stored.original == stored.options[0]
