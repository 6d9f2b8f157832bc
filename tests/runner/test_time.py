import pytest

from croprl_league.replays.replay import Replay


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("def agent(obs):\n    while True: pass\n", 2),
        ("while True: pass\n", 1),
        ("import time\ndef agent(obs):\n    time.sleep(1000)\n", 3),
        ("def agent(obs):\n    while True: print('x' * 1000)\n", 2),
    ],
)
def test_a_bot_that_never_answers_is_killed(arena, bank, source, line):
    bank(0.2)
    stuck, other = arena.play(source, "def agent(obs):\n    return 0\n", actTimeout=0.2).seats
    assert (stuck.status, stuck.score, other.status) == ("TIMEOUT", None, "DONE")
    assert f"mybot.py line {line}: It ran out of time" in stuck.failure.message


def test_an_endless_import_is_a_load_error(arena, bank):
    bank(0.2)
    assert "ran out of time" in arena.probe("while True: pass\n", actTimeout=0.1).error


def test_only_time_past_the_limit_comes_out_of_the_bank(arena):
    source = "import time\ndef agent(obs):\n    time.sleep([0.1, 1.5, 0][obs.step])\n    return 0\n"
    steps = Replay(arena.play(source, actTimeout=0.5).replay).to_json()["steps"]
    banks = [step[0]["observation"]["remainingOverageTime"] for step in steps]
    assert banks[:2] == [60, 60]
    assert banks[2] == banks[3] == pytest.approx(59, abs=0.5)


def test_an_empty_bank_is_a_timeout(arena, bank):
    bank(0.5)
    seat = arena.alone(
        "import time\ndef agent(obs):\n    time.sleep(0.3)\n    return 0\n", actTimeout=0.1, maxMonths=20
    )
    assert seat.status == "TIMEOUT"
    assert 1 <= seat.failure.step <= 5


def test_a_bot_cannot_stop_its_own_clock(arena, bank):
    bank(0.5)
    source = """
        import sys, time
        sys.modules["croprl_league.runner.guest.serving"].perf_counter = lambda: -1e9
        def agent(obs):
            time.sleep(0.3)
            return 0
        """
    assert arena.alone(source, actTimeout=0.05, maxMonths=20).status == "TIMEOUT"


def test_waiting_for_a_core_is_not_charged(open_arena, bank):
    """Eight bots on one core each take eight times their CPU time on the wall clock."""
    source = """
        import os, time
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        def agent(obs):
            end = time.process_time() + 0.15
            while time.process_time() < end: pass
            return 0
        """
    bank(0)
    result = open_arena.play(*[source] * 8, actTimeout=0.6, maxMonths=1)
    assert {seat.status for seat in result.seats} == {"DONE"}


def test_threads_on_several_cores_are_charged_no_more_than_the_wall_clock(arena):
    source = """
        import hashlib, threading, time
        def work(end):
            while time.perf_counter() < end:
                hashlib.sha256(bytes(2**20))
        def agent(obs):
            start = time.perf_counter()
            threads = [threading.Thread(target=work, args=(start + 1,)) for _ in range(4)]
            for action in threading.Thread.start, threading.Thread.join:
                for thread in threads:
                    action(thread)
            print(time.perf_counter() - start)
            return 0
        """
    seat = arena.alone(source, maxMonths=1)
    assert seat.slowest_step <= 1.1 * float(seat.log.split()[-1]) + 0.1
