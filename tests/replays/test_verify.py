import contextlib
import gzip
import json
import subprocess
import sys

import pytest

import croprl_league
from croprl_league import Replay, load_replay, paths
from croprl_league.config.climates import bundled_climates
from croprl_league.errors import InputError
from tests.commands import SHORT, run, run_json

BOTS = {
    "noisy.py": "def agent(o): return [{'action_id': 11, 'forum_message': '<é'}, 'x', None, (1,), {3}][o.step % 5]",
    "dies.py": "def agent(o): return 1 / (5 - o.step) and {}",
    "dies_last.py": "def agent(o): return 1 / (10 - o.step) and {}",
    "breaks_game.py": "def agent(o): return {'farmer': [['NORTH']]} if o.step == 3 else {}",
    "not_json.py": "def agent(o): return {3} if o.step == 3 else {}",
}


def first_mismatch(episode):
    return Replay(json.dumps(episode).encode()).verify()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verify")
    for name, source in BOTS.items():
        (folder / name).write_text(source, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def path(folder):
    game = run_json("play", "baseline", "noisy.py", "dies.py", "random", "--climate", "random", *SHORT, cwd=folder)
    assert game["statuses"] == ["DONE", "DONE", "ERROR", "DONE"]
    return folder / game["replay"]


def test_the_command_confirms_or_names_the_first_difference(path, tmp_path):
    replay = load_replay(path).to_json()
    assert f"all {len(replay['steps']) - 1} steps confirmed" in run("verify", path, cwd=tmp_path).stdout
    replay["steps"][4][1]["observation"]["cash_balance"] += 0.001
    (tmp_path / "edited.json.gz").write_bytes(gzip.compress(json.dumps(replay).encode()))
    said = run("verify", "edited.json.gz", path, cwd=tmp_path, status=1).stdout
    assert "edited.json.gz: Step 4, seat 1: observation.cash_balance is recorded as" in said
    assert "Can't read" in run("verify", "absent.json", cwd=tmp_path, status=2).stderr


EDITS = {
    "Step 1, seat": lambda replay: replay["steps"][1][1].update(action="TAKE_LOAN"),
    "Step 0, seat 0": lambda replay: replay["info"].update(seed=1),
    "Step 1, seat 3: reward": lambda replay: replay["steps"][2][3].update(reward=10**6),
    "Step 3, seat 0: observation.gift": lambda replay: replay["steps"][3][0]["observation"].update(gift="nothing"),
    "rewards.0": lambda replay: replay["rewards"].__setitem__(0, 10**6),
    "statuses.2": lambda replay: replay["statuses"].__setitem__(2, "DONE"),
    "configuration.loanChunk": lambda replay: replay["configuration"].update(loanChunk=1),
    "before the game's end": lambda replay: replay["steps"].pop(),
    "the replay goes on": lambda replay: replay["steps"].append(replay["steps"][-1]),
}


@pytest.mark.parametrize("message", EDITS)
def test_every_kind_of_edit_is_caught(path, message):
    replay = load_replay(path).to_json()
    EDITS[message](replay)
    assert message in first_mismatch(replay)


@pytest.mark.parametrize(
    ("info", "message"),
    [({"rules_version": "0.0"}, "other rules: '0.0'"), ({"seed": None}, "seed"), ({"settings": {"x": 1}}, "Unknown")],
)
def test_what_cannot_be_played_again_is_bad_input(path, info, message):
    replay = load_replay(path).to_json()
    replay["info"] |= info
    with pytest.raises(InputError, match=message):
        first_mismatch(replay)


def test_a_replay_cannot_name_a_file_to_read(path, tmp_path):
    (tmp_path / "private.json").write_text("{}")
    replay = load_replay(path).to_json()
    replay["info"]["settings"]["marketClimate"] = str(tmp_path / "private.json")
    with pytest.raises(InputError, match="Unknown climate"):
        first_mismatch(replay)


@pytest.mark.parametrize("action", ["[" * 600 + '"<"' + "]" * 600, r'"\ud800"', "1" + "0" * 30, "NaN"], ids=range(4))
def test_an_action_that_no_runner_records_does_not_hold(action):
    env = croprl_league.make("kaggriculture", {"episodeSteps": 3})
    env.run(["pass", "pass"])
    replay = json.loads(json.dumps(env.toJSON()))
    replay["steps"][1][0]["action"] = json.loads(action)
    with contextlib.suppress(InputError):  # as bad input, or as a difference
        assert "Step 0, seat 0" in first_mismatch(replay)


def test_kaggriculture_with_every_kind_of_forfeit(folder):
    bots = "random", "dies.py", "dies_last.py", "breaks_game.py", "not_json.py"
    options = "--game", "kaggriculture", "--climate", "random", "--config", '{"episodeSteps": 12}', "--episodes", 1
    games = run_json("eval", *bots, *options, cwd=folder)["games"]
    replays = [load_replay(folder / game["replay"]).to_json() for game in games]
    assert [first_mismatch(replay) for replay in replays] == [None] * 10
    replays[0]["steps"][3][0]["observation"]["farms"][0]["money"] += 1
    assert "Step 3, seat 0: observation.farms.0.money" in first_mismatch(replays[0])


@pytest.mark.parametrize(
    ("game", "settings"),
    [("croprl", {"maxMonths": 4, "marketClimate": "random"}), ("kaggriculture", {"episodeSteps": 12})],
)
def test_an_episode_from_kaggles_own_runner(game, settings):
    env = croprl_league.make(game, settings)
    env.run(["starter", "random"])
    assert Replay.from_json(env.toJSON()).verify() is None
    with pytest.raises(InputError, match="other rules"):
        Replay.from_json(env.toJSON() | {"version": "9.0.0"}).verify()


def test_a_replay_with_no_copy_of_its_climate_holds_after_that_is_edited(monkeypatch):
    env = croprl_league.make("croprl", {"maxMonths": 4, "marketClimate": "glut"})
    env.run(["starter", "random"])
    monkeypatch.setitem(bundled_climates(), "glut", {"marketParams": {"croprl": {"WHEAT": {"base": 9}}}})
    assert Replay.from_json(env.toJSON()).verify() is None


@pytest.mark.parametrize(("game", "short"), [("croprl", {"maxMonths": 3}), ("kaggriculture", {"episodeSteps": 5})])
def test_a_replay_holds_where_its_bundled_climate_is_gone(game, short, tmp_path):
    """A copy of the package with one more climate plays it, by the league's runner and by Kaggle's."""
    (tmp_path / "sécheresse.json").write_bytes((paths.CLIMATES / "glut.json").read_bytes())
    (tmp_path / "standard.json").write_text("{}")
    code = f"""
import json, pathlib, croprl_league as crl, croprl_league.paths
croprl_league.paths.CLIMATES = pathlib.Path.cwd()
crl.play(["starter"] * 2, game={game!r}, climate="sécheresse", config={short!r}).save("league.gz")
env = crl.make({game!r}, {short!r} | {{"marketClimate": "sécheresse"}})
env.run(["starter"] * 2)
crl.Replay.from_json(env.toJSON()).save("kaggle.gz")
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert [load_replay(tmp_path / name).verify() for name in ("league.gz", "kaggle.gz")] == [None, None]
