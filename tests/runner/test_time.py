import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from croprl_league.replays.replay import Replay
from croprl_league.runner.match import play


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


def test_games_that_take_turns_in_one_process_each_keep_their_own_clock(open_arena, bank):
    bank(0.2)
    open_arena.launcher.turn = turn = threading.Lock()
    sleepers = [
        f"import time\ndef agent(obs):\n    time.sleep({seconds})\n    return 0\n" for seconds in (1000, 0.3, 0)
    ]
    matches = [open_arena.match([source], actTimeout=1) for source in sleepers]

    def in_turn(match):
        with turn:
            return play(match, open_arena.launcher).seats[0]

    with ThreadPoolExecutor(3) as threads:
        stuck, slow, quick = threads.map(in_turn, matches)
    assert (stuck.status, slow.status, quick.status) == ("TIMEOUT", "DONE", "DONE")
    assert slow.seconds > quick.seconds


def test_an_endless_import_is_a_load_error(arena, bank):
    bank(0.2)
    assert "ran out of time" in arena.probe("while 1: pass\n", actTimeout=0.1).error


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


BURNS = """
import os, subprocess, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
"""


@pytest.fixture
def one_core():
    """A launcher that starts after this keeps all of its bots on one core, as a worker does."""
    if not hasattr(os, "sched_setaffinity"):
        pytest.skip("processes can't be pinned here")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


@pytest.mark.parametrize(
    "work",
    [
        "ThreadPoolExecutor(1).submit(burn, 0.4).result()",
        "os.fork() or os._exit(burn(0.4) or 0); os.wait()",
        "for _ in range(80): os.fork() or os._exit(burn(0.005) or 0); os.wait()",
        "out, into = os.pipe(); os.fork() or os._exit(os.fork() or burn(0.4) or os.write(into, b'x')); os.read(out, 1)",
    ],
    ids=["thread", "child", "brief children", "orphan"],
)
def test_work_that_is_handed_on_costs_what_it_takes_however_busy_the_core(one_core, open_arena, work):
    source = f"{BURNS}def agent(obs):\n    {work}\n    return 0\n"
    spinners = [subprocess.Popen([sys.executable, "-S", "-c", "while True: pass"]) for _ in range(4)]
    try:
        seat = open_arena.alone(source, maxMonths=1)
    finally:
        for spinner in spinners:
            spinner.kill(), spinner.wait()
    assert 0.25 < seat.seconds < (4 if "range" in work else 1)  # the wall clock shows at least 2 s


@pytest.mark.parametrize(
    "ponder",
    [
        "[threading.Thread(target=burn, args=(99,), daemon=True).start() for _ in range(16)]",
        "os.fork() or os._exit(burn(99) or 0)",
        "signal.signal(signal.SIGALRM, lambda *_: burn(1.5)); signal.setitimer(0, 0.05)",
    ],
    ids=["threads", "child", "timer"],
)
def test_nobody_thinks_in_a_rivals_turn(arena, ponder):
    ponders = f"""{BURNS}import psutil, signal
def agent(obs):
    obs.step == 1 and [{ponder.replace("; ", ", ")}]
    own = psutil.Process()
    print(sum(sum(process.cpu_times()[:2]) for process in [own, *own.children()]))
    return 0
"""
    sleeps = "import time\ndef agent(obs):\n    time.sleep(2 * (obs.step == 2))\n    return 0\n"
    seat = arena.play(arena.bot(ponders, trusted=True), sleeps, maxMonths=4).seats[0]
    assert float(seat.log.split()[-1]) - seat.seconds < 0.6


def test_heavy_bots_on_one_core_think_one_after_another(one_core, open_arena):
    source = f"{BURNS}def agent(obs):\n    print(time.monotonic(), burn(0.1) or time.monotonic())\n    return 0\n"
    seats = open_arena.play(source, source).seats
    (began, ended), (rival_began, rival_ended) = (map(float, seat.log.split()[-2:]) for seat in seats)
    assert ended < rival_began or rival_ended < began


def test_a_bot_that_has_thought_for_long_yields_the_cores(arena):
    source = f"{BURNS}def agent(obs):\n    time.sleep(0.3)\n    print(os.getpriority(0, 0))\n    return 0\n"
    match = arena.match([source], maxMonths=1)
    assert play(replace(match, patience=0.01), arena.launcher).seats[0].log.split()[-1] == "19"
    assert play(match, arena.launcher).seats[0].log.split()[-1] == str(os.getpriority(os.PRIO_PROCESS, 0))


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a pseudo-terminal")
def test_breakpoint_in_a_trusted_bot_talks_to_the_terminal(tmp_path):
    (tmp_path / "mybot.py").write_text("def agent(obs):\n    breakpoint()\n    return 0\n")
    command = "from croprl_league.cli.main import main; main()"
    arguments = ["play", "mybot.py", "--players", "1", "--trust", "mybot.py", "--config", '{"maxMonths": 1}']
    in_terminal = f"import pty, sys; pty.spawn([sys.executable, '-c', {command!r}, *{arguments!r}])"
    typed = "p obs.step + 4200\nc\n"
    done = subprocess.run(
        [sys.executable, "-c", in_terminal], input=typed, cwd=tmp_path, capture_output=True, text=True, timeout=300
    )
    assert "(Pdb) 4200" in done.stdout


def test_sixteen_busy_threads_weigh_about_as_much_as_one(arena):
    source = f"""{BURNS}import hashlib
def agent(obs):
    list(ThreadPoolExecutor(16).map(lambda _: hashlib.pbkdf2_hmac("sha1", b"", b"", 150_000), range(16)))
    print(os.getpriority(0, 0))
    return 0
"""
    assert int(arena.printed(source, maxMonths=1)[0]) >= min(19, os.getpriority(0, 0) + 6)
