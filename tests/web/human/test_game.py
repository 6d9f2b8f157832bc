"""A whole game with a person in it, beside real bots' processes."""

import json
import os
import signal
import subprocess
import threading
import urllib.request

import pytest

import croprl_league as crl
from croprl_league.api.human import play_human
from tests.commands import CROPRL, SHORT, invoke
from tests.leagues import needs_confinement

SNOOP = """
def agent(obs):
    try:
        open({path!r}).read()
    except OSError:
        return "PLANT_WHEAT" if obs.step == 0 else "WAIT"
    return "TAKE_LOAN"
"""


def call(address, move=None):
    data = move and json.dumps(move).encode()
    request = urllib.request.Request(address + ("move" if move else ""), data, {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return reply.read().decode()


@pytest.fixture
def last_pages(monkeypatch):
    """The browser is a person who plants chickpea, and then lets it rot."""
    pages = []

    def browse(address):
        assert '"you":' in call(address)
        call(address, {"step": 0, "action": "PLANT_CHICKPEA"})
        call(address, {"step": 1, "action": "WAIT", "until": "end"})
        pages.append(call(address))
        done.set()

    done = threading.Event()
    monkeypatch.setattr("webbrowser.open", browse)
    return lambda: done.wait(60) and pages


@needs_confinement
def test_a_person_plays_a_confined_bot_and_gets_the_replay_and_its_review(last_pages, tmp_path):
    (tmp_path / "private.txt").write_text("not for bots")
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/snoop.py").write_text(SNOOP.format(path=str(tmp_path / "private.txt")))
    replay = play_human(
        [tmp_path / "bot/snoop.py", "Human"], players=3, config={"maxMonths": 6}, seed=1, out=tmp_path / "run"
    )
    assert replay.bots == ["snoop", "human", "snoop-2"]
    assert [replay.action(0, seat) for seat in range(3)] == ["PLANT_WHEAT", "PLANT_CHICKPEA", "PLANT_WHEAT"]
    assert replay.verify() is None
    assert crl.open_run(tmp_path / "run").replay().scores == replay.scores
    (page,) = last_pages()
    assert page == (tmp_path / "run/pages/review.html").read_text("utf-8")
    shown = json.loads(page.partition("hidden>")[2].removesuffix("</head>\n"))["environment"]["info"]
    assert any(one["seat"] == 1 and one["better"].startswith("HARVEST") for one in shown["mistakes"])
    invoke("view", tmp_path / "run/replays/game-00001.json.gz", "--review", 1, "--out", tmp_path / "again.html")
    assert (tmp_path / "again.html").read_text("utf-8") == page


@pytest.mark.parametrize(
    ("bots", "options", "cause"),
    [
        (["human", "human"], {}, "exactly one seat"),
        (["champion"], {}, "exactly one seat"),
        (["human", "random"], {"game": "kaggriculture"}, "CropRL only"),
        (["human"], {"scheduler": "local"}, "Drop --scheduler"),
        (["human", "champoin"], {}, "champion"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused_before_anything_is_written(bots, options, cause, tmp_path):
    with pytest.raises(crl.InputError, match=cause):
        play_human(bots, out=tmp_path / "run", open_browser=False, **options)
    assert not (tmp_path / "run").exists()


def test_ctrl_c_saves_the_moves_so_far(tmp_path):
    command = [*CROPRL, "play", "human", "starter", "--no-open", "--out", "run", *SHORT]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes) as process:
        call(process.stdout.readline().split()[-1], {"step": 0, "action": "PLANT_CHICKPEA"})
        os.killpg(process.pid, signal.SIGINT)  # as a terminal sends it
        assert f"croprl view {tmp_path}/run/replays/game-00001.json.gz" in process.communicate()[1]
    assert process.returncode == 130
    replay = crl.open_run(tmp_path / "run").replay()
    assert [replay.action(step, 0) for step in (0, 1)] == ["PLANT_CHICKPEA", "WAIT"]
    assert replay.statuses == ["DONE", "DONE"] and replay.verify() is None
