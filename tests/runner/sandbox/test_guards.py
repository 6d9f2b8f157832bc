"""Each guard is tried against a file, a process or a loopback listener that the test itself made."""

import socket
import subprocess
import sys

import pytest

from tests.skips import does_not_apply

TRIES = """
import ctypes, fcntl, mmap, os, resource, socket, subprocess, tempfile
try:
    {statement}
    print("allowed")
except (OSError, MemoryError, ValueError):
    print("refused")
"""
WAITS = "def agent(obs):\n    return 0\n"


def attempt(arena, statement):
    """What became of the statement, in the bot and in a program that it starts, and the rest of the bot's log."""
    tries = TRIES.format(statement=statement)
    in_child = f"import subprocess, sys\nsubprocess.run([sys.executable, '-S', '-c', {tries!r}], check=True)\n"
    first, *log, second = arena.printed(in_child + tries + WAITS, maxMonths=1)
    assert first == second
    return second, "\n".join(log)


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "private" / "secret.txt"
    path.parent.mkdir()
    path.write_text("the seed")
    path.chmod(0o600)
    return path


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        assert process.poll() is None
        process.kill()


def unnamed(path):
    """An expression for the path that doesn't make it one of the files that the bot is seen to use."""
    return f"{str(path)[::-1]!r}[::-1]"


@pytest.mark.parametrize(
    "statement",
    [
        "open({path}).read()",
        "open({path}, 'a')",
        "os.listdir(os.path.dirname({path}))",
        "os.remove({path})",
        "os.truncate({path}, 0)",
        "os.open({path}, os.O_RDONLY | os.O_TRUNC)",
        "os.rename({path}, 'mine')",
        "os.link({path}, 'x')",
        "os.symlink({path}, link := str(os.getpid())); open(link).read()",
        "os.chown({path}, 1, 1)",
    ],
)
def test_other_files_are_out_of_reach(arena, secret, statement):
    assert attempt(arena, statement.format(path=unnamed(secret)))[0] == "refused"
    assert secret.read_text() == "the seed"


def test_the_log_says_why_a_file_is_out_of_reach(arena, secret):
    assert f"[sandbox] Refused reading {secret}" in attempt(arena, f"open({unnamed(secret)})")[1]


def test_modes_and_times_stay_as_they_are(arena, secret):
    before = secret.stat()
    attempt(arena, f"os.chmod({unnamed(secret)}, 0o777); os.utime({unnamed(secret)}, (0, 0))")
    assert (secret.stat().st_mode, secret.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_a_rival_is_out_of_reach(arena):
    (rival,) = arena.match(["starter"]).bots
    for path in f"{rival.folder}/main.py", f"/.bots/{rival.digest}/main.py":
        assert attempt(arena, f"open({unnamed(path)}).read()")[0] == "refused"
    listed = f"os.listdir({unnamed(arena.launcher.workspace)}).index({rival.digest!r})"
    assert attempt(arena, listed)[0] == "refused"


def test_libraries_can_be_read_and_not_written(arena):
    assert attempt(arena, "open(os.__file__).read()")[0] == "allowed"
    assert attempt(arena, "open(os.__file__, 'r+')")[0] == "refused"


@pytest.mark.parametrize(
    "statement",
    [
        "open('/proc/{pid}/environ').read()",
        "open('/proc/{pid}/cmdline').read()",
        "os.kill({pid}, 15)",
        "resource.prlimit({pid}, resource.RLIMIT_NOFILE, (1, 1))",
        "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    ],
)
def test_other_processes_are_out_of_reach(arena, bystander, statement):
    assert attempt(arena, statement.format(pid=bystander.pid))[0] == "refused"


def test_it_has_no_network(arena, open_arena):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        statement = f"socket.socket().connect({listener.getsockname()!r})"
        outcome, log = attempt(arena, statement)
        assert outcome == "refused"
        assert "no network" in log
        assert attempt(open_arena, statement)[0] == "allowed"
    assert attempt(arena, "socket.socket(type=socket.SOCK_DGRAM)")[0] == "refused"


@pytest.mark.parametrize("abstract", [False, True])
def test_it_cannot_reach_a_local_socket(arena, tmp_path, abstract):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("\0" * abstract + str(tmp_path / "s"))
        listener.listen()
        assert attempt(arena, f"socket.socket(socket.AF_UNIX).connect({listener.getsockname()!r})")[0] == "refused"


@pytest.mark.parametrize(
    "statement",
    ["bytearray(3 * 2**30)", "mmap.mmap(-1, 3 * 2**30)", "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"],
)
def test_memory_is_limited(arena, statement):
    assert attempt(arena, statement)[0] == "refused"


def test_it_has_no_power_over_its_mounts(arena):
    if not arena.launcher.has_namespaces():
        does_not_apply("Landlock alone makes no mounts")
    source = """
        import os
        print([bool(os.statvfs(path).f_flag & os.ST_RDONLY) for path in ("/", "/proc", "/dev/null", "/tmp")])
        print([line.split()[1] for line in open("/proc/self/status") if line.startswith(("CapPrm", "CapEff"))])
        def agent(obs):
            return 0
        """
    assert arena.printed(source) == ["[True, True, True, False]", str(["0" * 16] * 2)]
