"""croprl pack."""

import json
import tarfile
from pathlib import Path

import pytest

from croprl_league.games import load_game
from croprl_league.runner.bots.bot import load_bot
from croprl_league.runner.bots.packing import upload
from tests.commands import invoke

SHORT = ("--config", '{"maxMonths": 2}')
AGENT = "\ndef agent(obs):\n    return 0\n"
HELPER = "import os\nW = open(os.path.join(os.path.dirname(__file__), 'w.txt')).read()"


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"helper.py": HELPER, "w.txt": "1", "rival.py": AGENT, ".env": "KEY=1"}.items():
        Path(name).write_text(text)


def test_the_archive_holds_what_the_bot_uses_and_is_what_a_league_is_sent():
    Path("mybot.py").write_text("import helper\nRISK = 0.1" + AGENT)
    report = json.loads(invoke("pack", "mybot.py@RISK=0.3", *SHORT, "--json").stdout)
    with tarfile.open("submission.tar.gz") as archive:
        assert archive.getnames() == list(report["files"]) == ["helper.py", "main.py", "w.txt"]
        assert b"RISK = 0.3" in archive.extractfile("main.py").read()
    bot = load_bot("mybot.py@RISK=0.3", load_game("croprl"))
    assert Path("submission.tar.gz").read_bytes() == upload(bot)[1]
    assert report["digest"] == bot.digest
    assert report["steps"] >= 2


def test_a_bot_that_fails_only_under_env_run_is_not_packed():
    Path("mybot.py").write_text("HERE = __file__" + AGENT)
    assert "env.run leaves __file__ undefined" in invoke("pack", "mybot.py", *SHORT, status=1).stderr
    assert not Path("submission.tar.gz").exists()


def test_a_relative_path_gets_a_warning_in_another_game():
    Path("main.py").write_text("open('w.txt')\ndef agent(obs):\n    return obs.board.index(0)")
    done = invoke("pack", "main.py", "--game", "connectx")
    assert "only when started in its own folder" in done.stderr
    assert "w.txt" in done.stdout


def test_only_its_own_archive_is_replaced():
    for bot in "starter", "baseline":
        invoke("pack", bot, "--no-game-test")
    assert load_bot("submission.tar.gz", load_game("croprl")).digest == load_bot("baseline", load_game("croprl")).digest
    with tarfile.open("submission.tar.gz", "w:gz") as archive:
        archive.add("rival.py")
    before = Path("submission.tar.gz").read_bytes()
    assert "was not made by pack" in invoke("pack", "starter", status=2).stderr
    assert Path("submission.tar.gz").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"), [(["http://localhost:1"], "is a URL"), (["starter", "--out", "a.zip"], "must end in")]
)
def test_refusals(arguments, message):
    assert message in invoke("pack", *arguments, status=2).stderr


def test_it_says_when_the_bot_cannot_be_confined(monkeypatch):
    monkeypatch.setattr("croprl_league.league.options.sandbox_problem", lambda: "this kernel has no Landlock")
    assert "not confined (this kernel has no Landlock)" in invoke("pack", "rival.py", *SHORT).stderr
