"""The sandbox on machines that differ from this one: an ordinary user, no namespaces, an old Landlock, or none."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from croprl_league import paths
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.launcher import Launcher
from tests.arena import Arena
from tests.skips import does_not_apply

pytestmark = pytest.mark.skipif(bool(sandbox_problem()), reason=f"Bots can't be confined here: {sandbox_problem()}.")

FORBIDS = """
import platform, pyseccomp
platform.release = lambda: "6.6.56+"
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO({error}), {call!r})
rules.load()
"""
# In a mount namespace of its own, closed folders above Python and the project are replaced by open ones.
AS_NOBODY = """
import os, sys
from pathlib import Path
from croprl_league.runner.guest.sandbox.kernel import call
needed = {{Path(path).resolve() for path in (sys.prefix, sys.base_prefix, {project!r})}}
call("unshare", 0x20000)
call("mount", None, "/", None, 0x44000, None)
held = {{path: os.open(path, os.O_PATH) for path in needed}}
for closed in sorted({{above for path in needed for above in path.parents if not above.stat().st_mode & 1}}):
    if closed.exists():
        call("mount", "tmpfs", str(closed), "tmpfs", 0, "mode=755")
for path, descriptor in sorted(held.items()):
    if not path.exists():
        path.mkdir(parents=True)
        call("mount", f"/proc/self/fd/{{descriptor}}", str(path), None, 0x5000, None)
os.setgroups([]), os.setgid(65534), os.setuid(65534)
os.execv(sys.executable, [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *sys.argv[1:]])
"""


def python(code, *arguments, **options):
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, **options)
    return done.returncode, done.stdout + done.stderr


def croprl(forbidden, error, *arguments, cwd):
    code = FORBIDS.format(call=forbidden, error=error) + "from croprl_league.cli.main import main\nmain()"
    return python(code, *arguments, "--config", '{"maxMonths": 1}', cwd=cwd)


def test_a_kernel_without_landlock_gives_a_one_line_notice(tmp_path):
    status, output = croprl("landlock_create_ruleset", errno.ENOSYS, "play", "starter", cwd=tmp_path)
    assert status == 0, output
    assert sum("this kernel has no Landlock" in line for line in output.splitlines()) == 1


@pytest.mark.parametrize("forbidden", ["unshare", "mount"], ids=["as Docker does", "as Ubuntu does"])
def test_where_namespaces_are_forbidden_a_bot_is_confined_and_told_what_it_lacks(tmp_path, forbidden):
    (tmp_path / "logs.py").write_text(f"open({str(tmp_path)!r} + '/log', 'w')\ndef agent(obs):\n    return 0\n")
    status, output = croprl(forbidden, errno.EPERM, "play", "logs.py", cwd=tmp_path)
    assert status == 2, output
    assert "Refused writing" in output
    assert not (tmp_path / "log").exists()


def test_libraries_work_from_a_linked_folder_in_tmp(tmp_path, monkeypatch):
    (tmp_path / "real" / "site-packages").mkdir(parents=True)
    (tmp_path / "real" / "site-packages" / "installed.py").write_text("MOVE = 0\n")
    (tmp_path / "lib").symlink_to("real")
    monkeypatch.syspath_prepend(tmp_path / "lib" / "site-packages")
    source = "def agent(obs):\n    return __import__('dellatsni'[::-1]).MOVE\n"
    with Launcher() as launcher:
        assert Arena(launcher, tmp_path / "bot").printed(source) == []


def test_where_landlock_cannot_keep_signals_in_a_bot_sends_none(tmp_path, monkeypatch):
    from croprl_league.runner.process.cells import syscalls

    monkeypatch.setattr(syscalls.kernel, "landlock_version", lambda: 5)
    monkeypatch.setattr(syscalls, "for_bot", syscalls.for_bot.__wrapped__)
    with Launcher(namespaces=False) as launcher:
        seat = Arena(launcher, tmp_path).alone("import os\ndef agent(obs):\n    os.kill(os.getpid(), 0)\n")
    assert "PermissionError" in seat.failure.message


def test_every_guarantee_holds_for_an_ordinary_user():
    if os.geteuid() != 0:
        does_not_apply("this is an ordinary user already")
    folder = Path(__file__).parent / "sandbox"
    files = [str(folder / f"test_{name}.py") for name in ("guards", "limits", "freedoms")]
    files += "-k", "not rustc and not node"  # these often lie in root's home
    environment = {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent", "NUMBA_DISABLE_JIT": "1", "CI": os.getenv("CI", "")}
    status, output = python(AS_NOBODY.format(project=str(paths.BUNDLED)), *files, env=environment, cwd=paths.BUNDLED)
    assert status == 0, output
