"""A bot that is slow to load does so once, and plays the games that it would have played anyway."""

import os

import pytest

from croprl_league.replays.replay import Replay

SLOW = "import os, random, tempfile, threading, time\nimport numpy as np\nprint('loading')\ntime.sleep(0.05)\n"


def logs(arena, source, seeds=(1, 2), **options):
    results = [arena.play(source, source, seed=seed, maxMonths=2, **options) for seed in seeds]
    assert not any(seat.failure for result in results for seat in result.seats), results[0].seats[0].log
    return [seat.log for result in results for seat in result.seats]


def playing(setup, shown):
    return f"{SLOW}{setup}\ndef agent(obs):\n    print({shown})\n    return 0\n"


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "LUCK = random.random()",
        "threading.Thread(target=time.sleep, args=(9,), daemon=True).start()",
        "START = time.time()\ndef late():\n    return time.time() - START",
    ],
)
def test_what_comes_before_any_luck_is_loaded_once(arena, rest):
    stamp = "began = time.time()\nopen('stamp', 'w').write(str(getattr(time, 'time_ns')()))\nprint(time.time() > began)"
    source = playing(f"random.seed(1) if {not rest} else 0\n{stamp}\n{rest}", "open('stamp').read()")
    assert len({arena.printed(source, seed=seed)[-1] for seed in range(3)}) == 1
    assert len({arena.printed(source, seed=seed, load_once=False)[-1] for seed in range(3)}) == 3


@pytest.mark.parametrize(
    ("setup", "shown"),
    [
        ("", "random.random(), np.random.rand()"),
        ("LUCK = random.random()", "LUCK, random.random()"),
        ("LUCK = np.random.rand()\nrandom.seed(3)", "LUCK, np.random.rand(), random.random()"),
        ("def load():\n    luck = random.random()\n    random.seed(3)\n    return luck\nLUCK = load()", "LUCK"),
        ("random.seed(3)\nnp.random.seed(4)\nW = np.random.rand()", "W, random.random(), np.random.rand()"),
        ("RNG = random.Random(random.random())", "RNG.random()"),
        ("SEEN = []", "SEEN.append(obs.step) or SEEN"),
        ("open('w', 'w').write('abcdefgh')\nFILE = open('w', 'rb', 0)", "FILE.read(1)"),
        ("LOG = open('log', 'a', 1)", "LOG.write('x\\n'), open('log').read()"),
        ("import mmap\nSHARED = mmap.mmap(-1, 9)", "SHARED[:], SHARED.write(b'x')"),
        ("OUT, IN = os.pipe()\nos.write(IN, b'abcdefgh')", "os.read(OUT, 1)"),
        ("KEPT = tempfile.TemporaryFile()", "KEPT.seek(0, 2), KEPT.write(b'x'), KEPT.flush()"),
        (
            "from concurrent.futures import *\nP = ThreadPoolExecutor(1)\nP.submit(int).result()",
            "P.submit(int).result()",
        ),
        ("'''Not a docstring.'''", "__doc__"),
    ],
)
def test_loading_once_changes_no_game(arena, setup, shown):
    source = playing(setup, shown)
    assert logs(arena, source) == logs(arena, source, load_once=False)


@pytest.mark.parametrize(
    "luck",
    [
        "random.Random().random()",
        "np.random.default_rng().random()",
        "os.urandom(8)",
        "time.time_ns()",
        "random.Random(time.time()).random()",
        "random.seed() or random.random()",
        "__import__('uuid').uuid4()",
    ],
)
def test_luck_that_no_seed_governs_still_differs_by_game_and_seat(arena, luck):
    assert len(set(logs(arena, playing(f"LUCK = {luck}", "LUCK")))) == 4


def test_future_imports_hold_for_the_part_that_each_game_runs(arena):
    source = "from __future__ import annotations\n" + playing("random.random()\nx: Missing = 1", "x")
    assert arena.printed(source)[-1] == "1"


def test_loading_is_charged_to_every_games_first_step(arena):
    source = "import time\ntime.sleep(0.5)\ndef agent(obs):\n    return 0\n"
    for _ in range(2):
        steps = Replay(arena.play(source, actTimeout=0.1).replay).to_json()["steps"]
        assert 59 < steps[1][0]["observation"]["remainingOverageTime"] < 59.8


def test_numba_compiles_a_cached_helper_in_no_real_game(arena):
    if "NUMBA_DISABLE_JIT" in os.environ:
        pytest.skip("Nothing is compiled. Unset NUMBA_DISABLE_JIT.")
    arena.write("import numba\n@numba.njit(cache=True)\ndef double(n):\n    return 2 * n\n", "bot/fast.py")
    main = (
        "from fast import double\ndef agent(obs):\n    print(double(4), len(double.stats.cache_misses))\n    return 0\n"
    )
    bot = arena.write(main, "bot/main.py").parent
    assert [arena.printed(bot, maxMonths=1) for _ in range(2)] == [["8 0"]] * 2
