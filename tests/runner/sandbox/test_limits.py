"""Limits cover a bot with all of its children, and none of them outlives its game."""

import os
import signal
import subprocess
import sys
import time
import uuid

import psutil
import pytest

from croprl_league.runner import limits

WAITS = "def agent(obs):\n    return 0\n"
ESCAPES = """
import os, subprocess, time
def agent(obs):
    if os.fork() == 0:
        os.setsid()
        subprocess.Popen(["sh", "-c", "sleep 60; : {mark}"], start_new_session=True)
        os._exit(0)
    time.sleep({seconds})
    return 0
"""


def marked(mark):
    return [process for process in psutil.process_iter(["cmdline"]) if f": {mark}" in str(process.info["cmdline"])]


def soon(condition):
    end = time.monotonic() + 120
    while not condition() and time.monotonic() < end:
        time.sleep(0.05)
    return condition()


def test_running_out_of_memory_is_explained(arena):
    assert "may use 2,048 MB" in arena.alone("def agent(obs):\n    bytearray(3 * 2**30)\n").failure.message


def test_the_memory_of_its_children_adds_up(arena, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 100 * limits.MEGABYTE)
    source = """
        import os, time
        def agent(obs):
            os.fork(), os.fork()
            held = b"x" * (40 * 2**20)
            time.sleep(30)
        """
    assert "over 100 MB of memory together" in arena.alone(source).failure.message


@pytest.mark.parametrize(
    "start", ["threading.Thread(target=time.sleep, args=(30,)).start()", "os.fork() or os._exit(time.sleep(30) or 0)"]
)
def test_500_children_forfeit_and_the_rival_plays_on(arena, start):
    source = f"""
        import contextlib, os, threading, time
        threading.stack_size(2**18)
        def agent(obs):
            with contextlib.suppress(OSError, RuntimeError):
                for _ in range(500):
                    {start}
            time.sleep(30)
        """
    crowd, rival = arena.play(source, WAITS).seats
    assert "over 128 threads and processes" in crowd.failure.message
    assert rival.status == "DONE"


@pytest.mark.parametrize(
    ("statement", "limit"),
    [
        ("open('big', 'wb').truncate(257 * 2**20)", "256 MB"),
        ("for n in range(3): open(str(n), 'wb').write(bytes(90 * 2**20))", "256 MB"),
        ("for n in range(3): kept.append(tempfile.TemporaryFile()); kept[-1].write(bytes(90 * 2**20))", "256 MB"),
        ("for n in range(5100): open(str(n), 'w').close()", "5,000 files"),
    ],
)
def test_what_it_writes_is_capped(arena, statement, limit):
    source = f"import tempfile, time\nkept = []\ndef agent(obs):\n    {statement}\n    time.sleep(30)\n"
    assert limit in arena.alone(source).failure.message


def test_no_child_outlives_its_game(arena):
    mark = uuid.uuid4().hex
    assert arena.alone(ESCAPES.format(mark=mark, seconds=0.2)).status == "DONE"
    assert soon(lambda: not marked(mark))


def test_a_bot_that_dies_while_its_child_holds_its_pipe_is_seen_to(arena):
    source = "import os, time\ndef agent(obs):\n    os.fork() or time.sleep(100)\n    os._exit(3)\n"
    assert "exited with status 3" in arena.alone(source).failure.message


def test_no_child_outlives_a_killed_runner(arena):
    mark = uuid.uuid4().hex
    runner = f"""
from pathlib import Path
from tests.arena import Arena, Launcher
folder = Path({str(arena.folder)!r})
launcher = Launcher(workspace=folder, namespaces={arena.launcher.has_namespaces()})
print(Arena(launcher, folder).alone(folder / "mybot.py"))
"""
    arena.write(ESCAPES.format(mark=mark, seconds=50))
    with subprocess.Popen([sys.executable, "-c", runner], process_group=0) as process:
        assert soon(lambda: marked(mark) or process.poll() is not None)
        assert process.poll() is None
        family = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGKILL)
    assert soon(lambda: not any(member.status() != "zombie" for member in psutil.wait_procs(family, 0.05)[1]))
