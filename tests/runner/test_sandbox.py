"""Each guard is tried against a file, a process or a loopback listener that the test itself made."""

import os
import socket
import subprocess
import sys

import psutil
import pytest

from croprl_league.runner.process.child import sandbox_problem

pytestmark = pytest.mark.skipif(bool(sandbox_problem()) and not os.environ.get("CI"), reason="can't confine here")


def attempt(arena, statement, **options):
    """What became of the statement, and the rest of the bot's log."""
    source = f"""
        import ctypes, fcntl, mmap, os, resource, socket, subprocess, tempfile
        try:
            {statement}
            print("allowed")
        except (OSError, MemoryError, ValueError):
            print("refused")
        def agent(obs):
            return 0
        """
    *log, outcome = arena.printed(source, **options)
    return outcome, "\n".join(log)


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "secret.txt"
    path.write_text("the seed")
    path.chmod(0o600)
    return path


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        assert process.poll() is None
        process.kill()


@pytest.mark.parametrize(
    "statement",
    [
        "open({path!r}).read()",
        "open({path!r}, 'a')",
        "os.listdir(os.path.dirname({path!r}))",
        "os.remove({path!r})",
        "os.truncate({path!r}, 0)",
        "os.open({path!r}, os.O_RDONLY | os.O_TRUNC)",
        "os.rename({path!r}, 'mine')",
    ],
)
def test_other_files_are_out_of_reach_and_the_log_says_why(arena, secret, statement):
    outcome, log = attempt(arena, statement.format(path=str(secret)))
    assert (outcome, secret.read_text()) == ("refused", "the seed")
    assert "[sandbox] Refused" in log
    assert str(secret.parent) in log


@pytest.mark.parametrize(
    "statement", ["os.link({path!r}, 'x')", "os.symlink({path!r}, 'x')", "os.chown({path!r}, 1, 1)"]
)
def test_no_way_round_through_links(arena, secret, statement):
    assert attempt(arena, statement.format(path=str(secret)))[0] == "refused"


def test_modes_and_times_stay_as_they_are(arena, secret):
    before = secret.stat()
    attempt(arena, f"os.chmod({str(secret)!r}, 0o777); os.utime({str(secret)!r}, (0, 0))")
    assert (secret.stat().st_mode, secret.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_a_rival_and_its_own_snapshot_are_safe(arena):
    (rival,) = arena.match(["starter"]).bots
    assert attempt(arena, f"open({rival.folder + '/main.py'!r}).read()")[0] == "refused"
    assert attempt(arena, "os.listdir(os.path.dirname(os.path.dirname(__file__)))")[0] == "refused"
    assert attempt(arena, "open(__file__, 'a')")[0] == "refused"
    assert attempt(arena, "open(__file__).read()")[0] == "allowed"


def test_the_hosts_environment_is_not_passed_on(arena, open_arena, monkeypatch):
    monkeypatch.setenv("LEAGUE_TOKEN", "hunter2")
    source = "import os, wave, psutil\nprint(os.environ.get('LEAGUE_TOKEN'))\ndef agent(obs):\n    return 0\n"
    assert arena.printed(source)[-1] == "None"  # psutil gives it a fork server that starts now
    assert open_arena.printed(source) == ["hunter2"]


@pytest.mark.parametrize(
    "statement",
    [
        "open('/proc/{pid}/environ').read()",
        "open('/proc/{pid}/cmdline').read()",
        "os.kill({pid}, 15)",
        pytest.param("os.pidfd_open({pid})", marks=pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="absent")),
        "resource.prlimit({pid}, resource.RLIMIT_NOFILE, (1, 1))",
        "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    ],
)
def test_other_processes_are_out_of_reach(arena, bystander, statement):
    assert attempt(arena, statement.format(pid=bystander.pid))[0] == "refused"


@pytest.mark.parametrize(
    "statement", ["os.fork() or os._exit(0)", "subprocess.run(['true'])", "os.execv('/bin/true', ['t'])"]
)
def test_it_cannot_start_processes(arena, statement):
    outcome, log = attempt(arena, statement)
    assert outcome == "refused"
    assert "can't start or signal processes" in log


def test_it_cannot_open_sockets(arena, open_arena):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        statement = f"socket.socket().connect({listener.getsockname()!r})"
        outcome, log = attempt(arena, statement)
        assert outcome == "refused"
        assert "no network" in log
        assert attempt(open_arena, statement)[0] == "allowed"
    for kind in "socket.socket(type=socket.SOCK_DGRAM)", "socket.socket(socket.AF_UNIX)", "socket.socketpair(type=2)":
        assert attempt(arena, kind)[0] == "refused"


@pytest.mark.parametrize(
    "statement",
    ["bytearray(3 * 2**30)", "mmap.mmap(-1, 3 * 2**30)", "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"],
)
def test_memory_is_limited(arena, statement):
    assert attempt(arena, statement)[0] == "refused"


def test_running_out_of_memory_is_explained(arena):
    assert "may use 2,048 MB" in arena.alone("def agent(obs):\n    bytearray(3 * 2**30)\n").failure.message


def test_what_an_honest_bot_needs_works_without_a_word(arena):
    source = """
        import asyncio, concurrent.futures, os, shutil, sqlite3, tempfile
        import numpy, scipy.optimize
        def agent(obs):
            with concurrent.futures.ThreadPoolExecutor(8) as pool:
                total = sum(pool.map(lambda n: int(numpy.ones((50, 50)).dot(numpy.ones(50))[n]), range(8)))
            asyncio.run(asyncio.sleep(0))
            with tempfile.TemporaryDirectory() as folder:
                shutil.copy2(__file__, folder)
                sqlite3.connect(os.path.join(folder, "db")).execute("CREATE TABLE t (x)")
            print(total, len(bytearray(200 * 2**20)) >> 20)
            return 0
        """
    assert arena.printed(source, maxMonths=1) == ["400 200"]


def test_scratch_is_private_to_a_game_and_a_seat(arena):
    source = """
        import os, tempfile
        def agent(obs):
            print(len(os.listdir(tempfile.gettempdir())), tempfile.gettempdir())
            open(os.path.join(tempfile.gettempdir(), str(obs.step)), "w").close()
            return 0
        """
    for _ in range(2):
        for seat in arena.play(source, source).seats:
            counts, folders = seat.log.split()[2::4], seat.log.split()[3::4]
            assert counts == ["0", "1", "2"]
            assert not os.path.exists(folders[0])


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("open('big', 'wb').write(bytes(65 * 2**20))", "File too large"),
        ("for n in range(3): open(str(n), 'wb').write(bytes(30 * 2**20))", "over 64 MB"),
        ("for n in range(3): kept.append(tempfile.TemporaryFile()); kept[-1].write(bytes(30 * 2**20))", "over 64 MB"),
        ("for n in range(1100): open(str(n), 'w').close()", "over 1,000 files"),
        ("for n in range(140): threading.Thread(target=time.sleep, args=(9,)).start()", "over 128 threads"),
    ],
)
def test_scratch_and_threads_are_capped(arena, statement, message):
    source = f"import tempfile, threading, time\nkept = []\ndef agent(obs):\n    {statement}\n    time.sleep(9)\n"
    assert message in arena.alone(source).failure.message


def test_it_does_not_outlive_its_game(arena):
    source = """
        import os, threading
        def spin():
            while True: pass
        threading.Thread(target=spin).start()
        print(os.getpid())
        def agent(obs):
            return 0
        """
    (pid,) = arena.printed(source)
    arena.play("starter")
    arena.launcher.trim(0)
    assert not psutil.pid_exists(int(pid))


def test_a_bot_plays_from_its_snapshot_whatever_happens_to_its_file(arena):
    from croprl_league.runner.match import play

    match = arena.match(["def agent(obs):\n    print('old')\n    return 0\n"])
    arena.write("def agent(obs):\n    print('new')\n    return 0\n")
    assert "old" in play(match, arena.launcher).seats[0].log
