import collections
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import croprl_league
from croprl_league import load_replay
from tests.commands import CROPRL, ROOT, SHORT, run, run_json, tool


def test_the_readmes_round_robin(tmp_path):
    bots = ROOT / "bots/baseline.py", ROOT / "bots/starter.py"
    output = run_json(
        *bots, "--climate", "inverted", "--episodes", 5, "--seed", 3, program=tool("eval.py"), cwd=tmp_path
    )
    assert {(row["bot"], row["games"], row["failures"]) for row in output["standings"]} == {
        ("baseline", 5, 0),
        ("starter", 5, 0),
    }
    assert [game["bots"][0] for game in output["games"]] == ["baseline", "starter"] * 2 + ["baseline"]
    assert len({game["seed"] for game in output["games"]}) == 5

    game = output["games"][1]
    replay = load_replay(Path(game["replay"])).to_json()
    assert (replay["info"]["seed"], replay["info"]["TeamNames"]) == (game["seed"], game["bots"])
    assert [len(digest) for digest in replay["info"]["bot_hashes"]] == [64, 64]
    env = croprl_league.make(configuration={"seed": game["seed"], "marketClimate": "inverted"})
    assert [seat.reward for seat in env.run(game["bots"])[-1]] == game["scores"]


def test_every_lineup_plays_the_same_seeds(tmp_path):
    options = "--players", 2, "--episodes", 2, "--replays", "none", *SHORT
    games = run_json("eval", "starter", "baseline", "random", *options, cwd=tmp_path)["games"]
    seeds = collections.defaultdict(set)
    for game in games:
        seeds[frozenset(game["bots"])].add(game["seed"])
    assert len(games) == 6
    assert len(seeds) == 3
    assert len({frozenset(played) for played in seeds.values()}) == 1
    assert {game["replay"] for game in games} == {None}


def test_kaggriculture_plays_each_seed_from_both_seats(tmp_path):
    options = "--game", "kaggriculture", "--climate", "glut", "--episodes", 2, "--config", '{"episodeSteps": 30}'
    done = run("eval", "starter", "random", *options, "--json", cwd=tmp_path)
    first, second = json.loads(done.stdout)["games"]
    assert (first["seed"], first["bots"]) == (second["seed"], second["bots"][::-1])
    assert load_replay(Path(first["replay"])).configuration["marketParams"]["MELON"] == {"above_target": 7.2}
    assert "random makes a random generator with no seed" in done.stderr


def test_a_failure_forfeits_one_game_and_shows_its_line(tmp_path):
    (tmp_path / "fragile.py").write_text("def agent(obs):\n    assert obs.player == 0, 'wrong seat'\n    return 0\n")
    done = run("eval", "fragile.py", "starter", "--episodes", 2, *SHORT, "--json", cwd=tmp_path)
    first, second = json.loads(done.stdout)["games"]
    assert (first["statuses"], second["statuses"], second["scores"][1]) == (["DONE", "DONE"], ["DONE", "ERROR"], None)
    assert "fragile.py line 2: AssertionError: wrong seat" in done.stderr
    assert "Traceback" in Path(second["logs"][1]).read_text()


def test_a_climate_file_of_ones_own(tmp_path):
    climate = {"marketParams": {"croprl": {"CORN": {"base": 99}}}}
    (tmp_path / "été sec.json").write_text(json.dumps(climate), encoding="utf-8-sig")
    (game,) = run_json("eval", "starter", "--episodes", 1, "--climate", "été sec.json", *SHORT, cwd=tmp_path)["games"]
    assert game["climate"] == "été sec"
    assert load_replay(Path(game["replay"])).configuration["marketParams"]["CORN"]["base"] == 99


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--config", '{"marketClimat": "glut"}'], "Did you mean 'marketClimate'?"),
        (["--config", '{"cropParams": {"RICE": {}}}'], "Unknown crop 'RICE'"),
        (["--config", '{"yieldSigma": NaN}'], "finite"),
        (["--config", '{"actionSlots": 17}'], "at most 16"),
        (["--config", "{oops"], "not valid JSON"),
        (["--config", "gone.json"], "gone.json"),
        (["--climate", "glutt"], "Did you mean 'glut'?"),
        (["--variant", "dual"], "Did you mean 'duel'?"),
        (["--difficulty", "hardd"], "Did you mean 'hard'?"),
        (["--players", "9"], "1 to 8"),
        (["gone.py"], "gone.py"),
        (["broken.py"], "broken.py line 1: No module named 'utils'"),
    ],
)
def test_bad_input_ends_with_one_message_before_any_game(tmp_path, arguments, message):
    (tmp_path / "broken.py").write_text("import utils\n")
    done = run("eval", "starter", *arguments, cwd=tmp_path, status=2)
    (line,) = (line for line in done.stderr.splitlines() if not line.startswith(("Compiling", "Bots each")))
    assert message in line
    assert (done.stdout, os.listdir(tmp_path)) == ("", ["broken.py"])


def test_an_output_folder_is_never_overwritten(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes.txt").write_text("mine")
    arguments = "starter", "--out", "out", *SHORT
    run("eval", *arguments, "--episodes", 1, cwd=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    for command in "eval", "play":
        assert "already holds" in run(command, *arguments, cwd=tmp_path, status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
    assert before[tmp_path / "out/notes.txt"] == b"mine"


def test_where_bots_cannot_be_confined_one_line_says_so(tmp_path):
    program = [*CROPRL[:2], "import sys; sys.modules['pyseccomp'] = None\n" + CROPRL[2]]
    done = run("eval", "starter", "--episodes", 1, *SHORT, program=program, cwd=tmp_path)
    assert done.stderr.count("not confined") == 1


@pytest.mark.skipif(not psutil.LINUX, reason="counts on the fork server's place in the process tree")
@pytest.mark.parametrize("flags", [[], ["--no-sandbox"], ["--workers", str(os.cpu_count() + 1), "--players", "1"]])
def test_nothing_outlives_a_killed_runner(tmp_path, flags):
    (tmp_path / "stuck.py").write_text("def agent(obs):\n    while True: pass\n")
    (tmp_path / "temp").mkdir()
    command = [*CROPRL, "eval", "stuck.py", "--workers", "1", "--out", "out", *flags]
    environment = os.environ | {"TMPDIR": str(tmp_path / "temp")}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL) as runner:
        while runner.poll() is None and not (tmp_path / "out").exists():
            time.sleep(0.05)
        time.sleep(1)
        family = psutil.Process(runner.pid).children(recursive=True)
        runner.kill()
    assert len(family) >= 3  # a worker, its fork server and the bot
    deadline = time.monotonic() + 30
    while (alive := [process for process in family if is_alive(process)]) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (alive, os.listdir(tmp_path / "temp")) == ([], [])


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_help_imports_neither_kaggle_nor_numba():
    script = """
import sys, croprl_league
from croprl_league.cli.main import main
main(["--help"], standalone_mode=False)
print("loaded:", [name for name in ("kaggle_environments", "numba", "numpy") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("loaded: []\n")
