"""Bots as people write them."""

import select
import shutil
from types import SimpleNamespace

import pytest

from croprl_league.replays.replay import Replay
from croprl_league.runner import limits

WAITS = "def agent(obs):\n    return 0\n"


def actions(result, seat=0):
    return [step[seat]["action"] for step in Replay(result.replay).to_json()["steps"][1:]]


@pytest.mark.parametrize(
    "source",
    [
        "def agent(): return 0\n",
        "def agent(obs): return obs.player\n",
        "def agent(obs, config): return obs['player'] * config['maxMonths'] * config.cropParams.CORN.seedCost\n",
        "def agent(obs, config, extra=0): return extra + obs.farms[0].active_crop_type\n",
        "agent = lambda obs: 'wait'\n",
        "class Bot:\n    def __call__(self, obs, config): return 0\nagent = Bot()\n",
        "import functools\ndef f(n, obs, config): return n\nagent = functools.partial(f, 0)\n",
        "import numpy as np\ndef agent(obs): return np.int64(0)\n",
        "import numpy as np\ndef agent(obs): return {'action_id': np.array(0)}\n",
        "import enum\nA = enum.IntEnum('A', {'WAIT': 0})\ndef agent(obs): return A.WAIT\n",
        "import copy, json, pickle\ndef agent(o): return pickle.loads(pickle.dumps(copy.deepcopy(o))).player\n",
        "def agent(obs): return getattr(obs, 'nothing', 0)\nif __name__ == '__main__': 1 / 0\n",
        "from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\nclass P:\n    n: int = 0\n"
        "def agent(obs): return P().n\n",
    ],
)
def test_every_way_to_wait_pays_only_the_fixed_cost(arena, source):
    seat = arena.alone(source, monthlyFixedCost=200)
    assert (seat.failure, seat.score) == (None, -600)


@pytest.mark.parametrize(
    "change",
    [
        "obs.market.params.CORN.base = 1",
        "del obs['market']['params']['CORN']",
        "obs.market.backlog.update(CORN=9)",
        "obs.clear(); config.cropParams.pop('CORN')",
        "config.marketSeasonalMultipliers.sort()",
        "config.cropParams.CORN.optimalSeasons.append('WINTER')",
        "obs.queued_tons['CORN'] = 1",
        "obs.legal_actions.remove(0); obs.farms.clear()",
        "obs.farms[0].active = obs.market.hype.MATCHA.level = None",
    ],
)
def test_changing_the_inputs_does_not_change_the_next_steps(arena, change):
    source = "import hashlib\ndef agent(obs, config):\n    print(hashlib.sha1(repr((obs, config)).encode()).digest())\n"
    assert arena.printed(f"{source}    {change}\n    return 5\n") == arena.printed(f"{source}    return 5\n")


def test_globals_last_for_one_game_and_one_seat(arena):
    source = "import os\ndef agent(obs):\n    os.n = getattr(os, 'n', 0) + 1\n    print(os.n)\n    return 0\n"
    for _ in range(2):
        assert [seat.log.split()[2::3] for seat in arena.play(source, source).seats] == [["1", "2", "3"]] * 2


@pytest.mark.parametrize("packing", ["folder", "main.py", "gztar", "zip", "gztar in a folder", "zip in a folder"])
def test_two_versions_keep_their_own_helpers_and_weights(arena, packing):
    bots = []
    for version in "v1", "v2":
        arena.write(f"NAME = '{version}'\n", f"{version}/helper.py")
        arena.write(f"weights of {version}", f"{version}/data/w.txt")
        main = """
            import pathlib
            def agent(obs):
                import helper
                beside = pathlib.Path(__file__).parent / "data/w.txt"
                print(helper.NAME, beside.read_text(), open("data/w.txt").read())
                return 0
            """
        folder = arena.write(main, f"{version}/main.py").parent
        if packing in ("folder", "main.py"):
            bots.append(folder if packing == "folder" else folder / "main.py")
        else:
            root, base = (arena.folder, version) if "in a folder" in packing else (folder, ".")
            bots.append(shutil.make_archive(str(folder), packing.split()[0], root, base))
    for version, seat in zip(("v1", "v2"), arena.play(*bots).seats, strict=True):
        assert seat.bot == version
        assert f"{version} weights of {version} weights of {version}" in seat.log


def test_a_file_as_windows_saves_it(arena):
    path = arena.folder / "Mon bôt.PY"
    path.write_bytes("\ufeff# é\r\ndef agent(obs):\r\n    print('é₹')\r\n    return 0\r\n".encode())
    assert arena.printed(path) == ["é₹"] * 3


def test_a_file_in_utf16_says_how_to_save_it(arena):
    (arena.folder / "mybot.py").write_text(WAITS, encoding="utf-16")
    assert "Save it as UTF-8" in arena.probe(arena.folder / "mybot.py").error


def test_the_last_callable_plays(arena):
    assert actions(arena.play(WAITS + "def later(obs):\n    return 'FERTILIZE'\n"))[0] == "FERTILIZE"


def test_a_helper_below_agent_is_named(arena):
    source = WAITS + "def double(x):\n    return 2 * x\n"
    assert "The helper 'double' is defined below 'agent'" in arena.probe(source).warning
    assert "The helper 'double' is defined below 'agent'" in arena.alone(source).failure.message


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (WAITS + "class Plan: pass\n", "The class 'Plan' is defined below 'agent'"),
        (WAITS + "def clamp(a, b, c): pass\n", "The helper 'clamp' is defined below 'agent'"),
        ("x = 1\n", "It defines no function"),
        ("\nx = 1\nimport no_such_utils\n", "mybot.py line 2: No module named 'no_such_utils'"),
        ("x = 1\ndef agent(obs)\n", "mybot.py line 2: SyntaxError"),
        ("import sys\nsys.exit(4)\n", "mybot.py line 2: It called sys.exit(4)"),
    ],
)
def test_why_a_bot_will_not_load(arena, source, message):
    assert message in arena.probe(source).error


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("1 / 0", "mybot.py line 4: ZeroDivisionError"),
        ("obs.water_level", "Unknown key 'water_level'. Did you mean 'current_water_level'?"),
        ("sys.exit()", "mybot.py line 4: It called sys.exit()"),
        ("raise KeyboardInterrupt", "mybot.py line 4: KeyboardInterrupt"),
        ("input()", "mybot.py line 4: EOFError"),
        ("agent(obs)", "RecursionError"),
        ("os._exit(3)", "exited with status 3"),
        ("ctypes.string_at(0)", "mybot.py line 4: Its process was ended by a signal (Segmentation fault"),
        ("raise ValueError('\\x1b[2J<script>\\n')", "ValueError: \\x1b[2J＜script＞\\n"),
    ],
)
def test_a_failing_bot_forfeits_and_the_other_plays_on(arena, statement, message):
    source = f"import ctypes, os, sys\ndef agent(obs):\n    if obs.step == 1:\n        {statement}\n    return 0\n"
    failed, other = arena.play(source, WAITS, monthlyFixedCost=200).seats
    assert (failed.status, failed.score, failed.failure.step) == ("ERROR", None, 1)
    assert message in failed.failure.message
    assert (other.status, other.score) == ("DONE", -600)


@pytest.mark.parametrize("printing", ["print('x' * 3_000_000)", "for _ in range(50): os.write(1, b'x' * 60_000)"])
def test_megabytes_of_output_are_capped_at_both_ends(arena, printing):
    seat = arena.alone(f"import os\nprint('first')\ndef agent(obs):\n    {printing}\n    print('last')\n    return 0\n")
    assert seat.failure is None
    assert len(seat.log) < limits.LOG_BYTES + 100
    assert seat.log.startswith("[step 0]\nfirst\n")
    assert seat.log.endswith("last\n")
    assert "bytes left out" in seat.log


def test_a_log_cannot_drive_a_terminal(arena):
    assert arena.printed("def agent(obs):\n    print('\\x1b[2J\\a')\n    return 0\n")[0] == "\\x1b[2J\\x07"


@pytest.mark.parametrize(
    "action",
    ["'x' * 10**7", "[0] * 10**7", "nested", "loop", "object()", "{1, 2}", "(0,)", "10**400", "float('nan')", "None"],
)
def test_an_unreadable_action_costs_the_penalty_and_not_the_game(arena, action):
    source = "nested, loop = [], []\nloop.append(loop)\nfor _ in range(5000): nested = [nested]\n"
    seat = arena.alone(f"{source}def agent(obs):\n    return {action}\n", maxMonths=1, monthlyFixedCost=200)
    assert (seat.status, seat.score, seat.illegal) == ("DONE", -200 - 4 * 50, {"unreadable": 4})


def test_a_huge_message_is_cut_and_posted(arena):
    result = arena.play("def agent(obs):\n    return {'action_id': 11, 'forum_message': 'é' * 10**7}\n")
    assert actions(result)[0] == {"action_id": 11, "forum_message": "é" * 280}


@pytest.mark.parametrize(
    "junk", ["b'\\xff' * 100", "b'\\x01\\0\\0\\0\\0\\0\\0\\0\\0{'", "b'\\x01\\0\\0\\0\\x09\\0\\0\\0\\0001'"]
)
def test_junk_on_the_channel_forfeits_only_its_writer(arena, junk):
    source = f"""
        import contextlib, os
        def agent(obs):
            for descriptor in range(3, 64):
                with contextlib.suppress(OSError):
                    os.write(descriptor, {junk})
            return 0
        """
    assert [seat.status for seat in arena.play(source, WAITS).seats] == ["ERROR", "DONE"]


@pytest.mark.parametrize(
    "draw", ["random.random()", "numpy.random.rand()", "hash('text')", "__import__('num' + 'py').random.rand()"]
)
def test_unseeded_randomness_repeats_under_one_seed(arena, draw):
    imports = "import random, numpy\n" if "__import__" not in draw else ""
    source = f"{imports}def agent(obs):\n    print({draw})\n    return 0\n"
    assert arena.printed(source, seed=5) == arena.printed(source, seed=5)
    if "rand" in draw:
        assert arena.printed(source, seed=5) != arena.printed(source, seed=6)
        first, second = arena.play(source, source).seats
        assert first.log != second.log


def test_the_seed_is_nowhere_in_the_bots_process(arena):
    seed = 7_123_456_789_012_345
    source = """
        import gc, os, sys
        def agent(obs, config):
            frame, seen = sys._getframe(), [os.environ, sys.argv]
            while frame:
                seen.append(frame.f_locals)
                frame = frame.f_back
            text = repr(seen)
            print(str(7_123_456_789_012_344 + obs.slots_left // 4) in text, "entropy" in text)
            return 0
        """
    assert arena.printed(source, seed=seed)[0] == "False True"


def test_a_library_is_loaded_before_the_game(arena):
    source = "import sys\nprint('numpy' in sys.modules)\ndef agent(obs):\n    import numpy\n    return 0\n"
    assert arena.printed(source) == ["True"]
    assert arena.printed("import sys\nprint('numpy' in sys.modules)\n" + WAITS) == ["False"]


def test_without_fork_each_bot_still_gets_a_process(open_arena, monkeypatch, bank):
    monkeypatch.setattr("croprl_league.runner.process.launcher._CAN_FORK", False)
    monkeypatch.setattr("croprl_league.runner.process.polling.select", SimpleNamespace(select=select.select))
    chatty = "import os, numpy\ndef agent(obs):\n    os.write(1, b'hello')\n    return 0\n"
    result = open_arena.play(chatty, "import os\ndef agent(obs):\n    os._exit(3)\n", monthlyFixedCost=200)
    assert [seat.score for seat in result.seats] == [-600, None]
    assert "hello" in result.seats[0].log
    assert "status 3" in result.seats[1].failure.message
    bank(1)
    assert open_arena.alone("def agent(obs):\n    while True: pass\n", actTimeout=0).status == "TIMEOUT"
