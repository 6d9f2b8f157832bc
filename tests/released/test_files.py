"""What a release wrote opens, whole, in every later one."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from croprl_league.web.site.app import create_app
from tests.commands import invoke, run_json
from tests.leagues import needs_confinement

RELEASE = Path(__file__).with_name("0.1.0")
LEAGUE = json.loads((RELEASE / "league.json").read_text("utf-8"))


def unpacked(name, tmp_path):
    shutil.unpack_archive(RELEASE / f"{name}.zip", tmp_path / name)
    return tmp_path / name


@pytest.mark.parametrize("name", ["croprl", "kaggriculture", "to-json"])
def test_replays_verify_and_show(name, tmp_path):
    replay = RELEASE / f"{name}.json.gz"
    steps = len(json.loads(gzip.decompress(replay.read_bytes()))["steps"]) - 1
    assert f"all {steps} steps confirmed" in invoke("verify", replay).output
    invoke("view", replay, "--out", tmp_path / "page.html")
    assert (tmp_path / "page.html").stat().st_size > 10_000


def test_an_unfinished_run_resumes_to_the_games_that_the_release_played(tmp_path):
    run = unpacked("run", tmp_path)
    whole = json.loads((RELEASE / "whole-run.json").read_text("utf-8"))
    assert len(json.loads(invoke("export", run, "--format", "json").stdout)["games"]) == 4
    games = run_json("eval", "--resume", run, cwd=tmp_path)["games"]
    assert [{key: game[key] for key in whole[0]} for game in games] == whole
    invoke("verify", *(game["replay"] for game in games))


def test_a_league_is_served_with_its_seasons_tokens_and_replays(tmp_path):
    folder = unpacked("league", tmp_path)
    client = create_app(folder).test_client()
    kept = "id", "name", "version", "team", "games", "wins", "failures", "mean_score", "rank"
    for number, before in enumerate(LEAGUE["standings"], 1):
        now = client.get(f"/api/v1/standings?season={number}").json["standings"]
        assert sorted([row[key] for key in kept] for row in now) == sorted(
            [row[key] for key in kept] for row in before["standings"]
        )
        assert "Équipe Maïs" in client.get(f"/?season={number}").text
    for team, token in LEAGUE["tokens"].items():
        assert client.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).status_code == 200, team
    invoke("verify", *(folder / "replays").glob("[fv]*"), folder / "replays/season2-00001.json.gz")


@needs_confinement
def test_a_league_plays_on(tmp_path):
    folder = unpacked("league", tmp_path)
    assert run_json("league", "run", folder, "--games", 2, cwd=tmp_path)["season"]["ladder_games"] == 6 + 2
