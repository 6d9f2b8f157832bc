"""`croprl tune` on real games."""

import json
import subprocess
import time

import pytest

from croprl_league.runner.process.child import sandbox_problem
from tests.commands import CROPRL, SHORT, invoke
from tests.made_up import finish_times

# Chickpea ripens in 3 months, and is worth a ninth as much after one.
FARMER = """AGE = 1
SPARE = 0.5

def agent(obs):
    if obs.active_crop_type:
        return "HARVEST_SELL" if obs.crop_age_months >= AGE else "WAIT"
    return "PLANT_CHICKPEA" if 3 in obs.legal_actions else "WAIT"
"""
TUNE = (
    "tune",
    "farmer.py",
    "--param",
    "AGE=1:5",
    "SPARE=0:1",
    "--variant",
    "solo",
    "--max-games",
    72,
    "--seed",
    1,
    *SHORT,
)


def tuned(*arguments):
    printed = json.loads(invoke(*arguments, "--json").stdout)
    return {name: value for name, value in printed.items() if name not in ("best", "folder", "report")}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("tune")).joinpath("farmer.py").write_text(FARMER)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield folder


@pytest.fixture(scope="module")
def unbroken(folder):
    return tuned(*TUNE, "--workers", 2, "--out", "whole")


def test_it_learns_when_chickpea_is_ripe(folder, unbroken):
    assert (unbroken["values"]["AGE"], unbroken["verdict"]) == (3, "better")
    assert (folder / "whole" / "best.py").read_text().startswith("AGE = 3\n")


def test_after_kill_9_it_plays_no_game_twice_and_ends_the_same(folder, unbroken):
    command = [*CROPRL, *map(str, TUNE), "--workers", "1", "--out", "killed"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while len(finish_times(folder / "killed")) < 11:
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    before = finish_times(folder / "killed")
    assert tuned("tune", "--resume", "killed", "--workers", 1) == unbroken
    assert before.items() <= finish_times(folder / "killed").items()


@pytest.mark.skipif(bool(sandbox_problem()), reason="Bots can't be confined here.")
def test_a_cluster_gives_the_same_result(unbroken):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert tuned(*TUNE, "--scheduler", cluster.scheduler_address, "--out", "far") == unbroken


def test_another_game_by_placing(folder):
    """In rock, paper, scissors, sign 1 beats sign 0."""
    (folder / "sign.py").write_text("SIGN = 2\n\ndef agent(obs):\n    return SIGN\n")
    game = "--game", "rps", "--config", '{"episodeSteps": 40}', "--against", "sign.py@SIGN=0", "--by", "placing"
    printed = invoke("tune", "sign.py", "--param", "SIGN=0,1,2", *game, "--max-games", 64, "--seed", 1, "--out", "rps")
    assert "The gain is real" in printed.stdout
    assert (folder / "rps" / "best.py").read_text().startswith("SIGN = 1\n")
