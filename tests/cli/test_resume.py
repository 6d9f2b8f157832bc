import json
import os
import resource
import signal
import subprocess
import time

import pytest

from tests.commands import CROPRL, SHORT, run, run_json
from tests.made_up import finish_times

GAMES = 12
OPTIONS = "--episodes", GAMES, "--seed", 3, "--workers", 1, *SHORT
# Slow enough that a test can stop the run part of the way through.
SLOW = "import time\n\ndef agent(obs):\n    time.sleep(0.2 * (obs.step == 0))\n    return obs.legal_actions[-1]\n"


def outcome(printed):
    standings = [row | {"slowest_step": None} for row in printed["standings"]]
    return (
        standings,
        printed["head_to_head"],
        [(game["seed"], game["bots"], game["scores"]) for game in printed["games"]],
    )


def stopped(arguments, folder, stop):
    command = [*CROPRL, *map(str, arguments), "--out", "my run"]
    (folder / "temp").mkdir()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"TMPDIR": str(folder / "temp")}
    with subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True, **pipes) as process:
        while len(finish_times(folder / "my run")) < 2:
            assert process.poll() is None, process.communicate()
            time.sleep(0.01)
        stop(process)
        errors = process.communicate(timeout=300)[1]
    return process.returncode, errors


def fill_the_disk(process):
    """From now on no file of the run's own process may grow."""
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1000, 1000))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    (folder / "slow.py").write_text(SLOW)
    return folder, run_json("eval", "slow.py", "baseline", *OPTIONS, "--out", "run", cwd=folder)


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        pytest.param(lambda process: process.send_signal(signal.SIGINT), 130, id="ctrl-c"),
        pytest.param(subprocess.Popen.terminate, 143, id="kill"),
        pytest.param(lambda process: os.killpg(process.pid, signal.SIGHUP), 129, id="closed terminal"),
        pytest.param(subprocess.Popen.kill, -signal.SIGKILL, id="kill -9"),
        pytest.param(
            fill_the_disk, 3, id="full disk", marks=pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Linux")
        ),
    ],
)
def test_resuming_plays_only_what_is_missing_and_ends_the_same(tmp_path, unbroken, stop, status):
    (tmp_path / "slow.py").write_text(SLOW)
    ended, errors = stopped(["eval", "slow.py", "baseline", *OPTIONS], tmp_path, stop)
    assert ended == status and "Traceback" not in errors and "Warning" not in errors
    assert os.listdir(tmp_path / "temp") == []
    assert status < 0 or "croprl eval --resume 'my run'" in errors
    kept = finish_times(tmp_path / "my run")
    assert 2 <= len(kept) < GAMES
    assert "not finished" in (tmp_path / run("report", "my run", cwd=tmp_path).stdout.strip()).read_text("utf-8")

    resumed = run_json("eval", "--resume", ".", cwd=tmp_path / "my run")
    assert outcome(resumed) == outcome(unbroken[1])
    assert kept.items() <= finish_times(tmp_path / "my run").items()
    assert len(list((tmp_path / "my run/replays").iterdir())) == GAMES
    run("verify", *(game["replay"] for game in resumed["games"]), cwd=tmp_path)


def test_a_comparison_resumes_too(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    arguments = "compare", "slow.py", "baseline", "--against", "starter", "--max-games", 12, *OPTIONS[2:]
    assert stopped(arguments, tmp_path, subprocess.Popen.kill)[0] == -signal.SIGKILL
    assert "croprl compare --resume" in run("eval", "--resume", "my run", cwd=tmp_path, status=2).stderr
    assert "--margin 2%" in run("compare", "--resume", "my run", "--margin", 5, cwd=tmp_path, status=2).stderr
    gate = "--require", "better"
    resumed = run_json(*arguments, *gate, "--resume", "my run", cwd=tmp_path, status=1)
    assert resumed["overall"] == run_json(*arguments, *gate, cwd=tmp_path, status=1)["overall"]


def test_the_same_command_may_be_given_again_with_resume(unbroken):
    folder, first = unbroken
    again = run("eval", "slow.py", "baseline", *OPTIONS, "--resume", "run", "--json", cwd=folder)
    assert json.loads(again.stdout) == first


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["starter", "baseline"], "slow has changed"),
        (["slow.py"], "a run of 2 bots"),
        (["--episodes", 11], "--episodes 12"),
        (["--replays", "none"], "--replays all"),
        (["--seed", 4], "other settings"),
        (["--players", 3], "other settings"),
        (["--config", '{"maxMonths": 7}'], "other settings"),
        (["--climate", "glut", *SHORT], "other settings"),
        (["--out", "elsewhere"], "its own folder"),
    ],
)
def test_nothing_else_is_mixed_in(unbroken, arguments, message):
    assert message in run("eval", "--resume", "run", *arguments, cwd=unbroken[0], status=2).stderr


def test_a_run_goes_on_with_its_own_bots_after_they_are_edited_or_deleted(tmp_path, unbroken):
    (tmp_path / "slow.py").write_text(SLOW)
    first = "eval", "slow.py", "baseline", *OPTIONS[2:]
    run(*first, "--episodes", 2, "--out", "run", cwd=tmp_path)
    (tmp_path / "slow.py").write_text(SLOW.replace("-1", "0"))
    assert "slow has changed" in run(*first, "--episodes", 4, "--resume", "run", cwd=tmp_path).stderr
    (tmp_path / "slow.py").unlink()
    (tmp_path / "run").rename(tmp_path / "moved")
    assert outcome(run_json("eval", "--resume", "moved", "--episodes", GAMES, cwd=tmp_path)) == outcome(unbroken[1])
