from pathlib import Path

import croprl_league
from croprl_league import load_replay
from tests.commands import SHORT, invoke, run, run_json, tool


def test_the_readmes_episode_plays_in_a_browser(tmp_path, page):
    options = "--steps", 720, "--climate", "random", "--seed", 7
    game = run_json(*options, program=tool("run_local_episode.py"), cwd=tmp_path)
    assert (game["seed"], game["climate"], game["statuses"]) == (7, "random", ["DONE"] * 4)

    replay = load_replay(Path(game["replay"])).to_json()
    env = croprl_league.make(steps=replay["steps"], info=replay["info"])
    (tmp_path / "kaggle.html").write_text(env.render(mode="html"), encoding="utf-8")
    for path in Path(game["page"]), tmp_path / "kaggle.html":
        page.goto(path.as_uri())
        for bot in game["bots"]:
            assert bot in page.inner_text("body")


def test_steps_cuts_the_game_and_bots_sit_as_given(tmp_path):
    game = run_json("play", "random", "starter", "random", "--steps", 10, cwd=tmp_path)
    assert game["bots"] == ["random", "starter", "random-2"]
    assert len(load_replay(Path(game["replay"])).to_json()["steps"]) == 10


def test_view_writes_a_page_and_overwrites_nothing(tmp_path):
    replay = run_json("play", "starter", *SHORT, cwd=tmp_path)["replay"]
    assert run("view", replay, "--out", "game.html", cwd=tmp_path).stdout == "game.html\n"
    assert "starter" in (tmp_path / "game.html").read_text(encoding="utf-8")
    assert "exists" in run("view", replay, "--out", "game.html", cwd=tmp_path, status=2).stderr
    (tmp_path / "cut.json.gz").write_bytes(Path(replay).read_bytes()[:500])
    assert "cut off" in run("view", "cut.json.gz", cwd=tmp_path, status=2).stderr


def test_kaggriculture_is_shown_in_its_own_visualizer(tmp_path):
    game = run_json("play", "starter", "pass", "--game", "kaggriculture", "--steps", 5, cwd=tmp_path)
    visualizer = croprl_league.make("kaggriculture").html_renderer(None, "html")
    text = Path(game["page"]).read_text(encoding="utf-8")
    assert visualizer[:100_000] in text
    assert '"TeamNames": ["starter", "pass"]' in text


def test_a_game_that_has_no_review_is_sent_to_what_it_has(tmp_path):
    invoke("play", "rock", "paper", "--game", "rps", "--config", '{"episodeSteps": 3}', "--out", tmp_path)
    assert "croprl debug" in invoke("review", tmp_path / "replays/game-00001.json.gz", "--seat", 0, status=2).output
