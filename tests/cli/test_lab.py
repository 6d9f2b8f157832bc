import json
import subprocess
import time

from tests.commands import CROPRL, SHORT, invoke, run, run_json
from tests.made_up import finish_times

BOT = "MOVE = 0\n\ndef agent(obs):\n    return MOVE if MOVE in obs.legal_actions else 0\n"


def test_a_days_work_in_a_lab(tmp_path):
    (tmp_path / "mybot.py").write_text(BOT)
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for command in ["init"], ["add", "."], ["commit", "-m", "First"]:
        subprocess.run([*git, *command], cwd=tmp_path, check=True, capture_output=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], cwd=tmp_path, text=True).strip()
    run("lab", "add", "my lab", "mybot.py", "mybot.py@MOVE=3", "--family", "mine", "--players", 2, *SHORT, cwd=tmp_path)
    (tmp_path / "mybot.py").unlink()

    command = [*CROPRL, "lab", "run", "my lab", "--games", "5000", "--workers", "1"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        while len(finish_times(tmp_path / "my lab")) < 3:
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    kept = finish_times(tmp_path / "my lab")
    shown = run_json("lab", "run", "my lab", "--games", 4, "--workers", 1, cwd=tmp_path)
    assert kept.items() <= finish_times(tmp_path / "my lab").items() and shown["game_count"] == len(kept) + 4

    assert [(bot["name"], bot["parameters"], bot["commit"]) for bot in shown["bots"]] == [
        ("mybot", {}, commit),
        ("mybot@MOVE=3", {"MOVE": 3}, commit),
        ("champion", {}, None),  # which fills the table
    ]
    exported = json.loads(invoke("export", tmp_path / "my lab", "--format", "json").stdout)
    assert exported["standings"] == shown["standings"]
    invoke("lab", "export", tmp_path / "my lab", "mybot@MOVE=3", "--out", tmp_path / "back.py")
    assert (tmp_path / "back.py").read_text() == BOT.replace("MOVE = 0", "MOVE = 3")


def test_a_bot_that_will_not_load_makes_no_lab(tmp_path):
    (tmp_path / "broken.py").write_text("def agent(:\n")
    assert "broken.py line 1" in invoke("lab", "add", tmp_path / "lab", tmp_path / "broken.py", status=2).stderr
    assert not (tmp_path / "lab").exists()


def test_a_lab_of_kaggriculture(tmp_path):
    options = "--game", "kaggriculture", "--config", '{"episodeSteps": 20}'
    invoke("lab", "add", tmp_path, "starter", "pass", *options, "--workers", 1)
    assert "not measured" in invoke("lab", "run", tmp_path, "--games", 2, "--workers", 1).stdout


def test_a_suggested_command_can_be_pasted(tmp_path):
    assert f"croprl lab add '{tmp_path}/my lab' BOT" in invoke("lab", "show", tmp_path / "my lab", status=2).stderr
