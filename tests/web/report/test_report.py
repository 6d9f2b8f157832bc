import os
import random
import shutil
import sys

import pytest
from playwright.sync_api import expect

from croprl_league.league.results.findings import findings
from croprl_league.league.store import Store
from croprl_league.web.report import watch_pages, write_report
from tests.commands import SHORT, run, run_json
from tests.made_up import result, store_of

MARKUP = '"><img src=x onerror=alert(1)>{{7*7}}'


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "dies.py").write_text("def agent(obs): raise ValueError('</td><script>alert(1)</script>')")
    options = "--episodes", 3, "--climate", "standard,glut", "--seed", 1, "--out", "my #1 run", *SHORT
    return folder / "my #1 run", run_json("eval", "baseline", "starter", "dies.py", *options, cwd=folder)


def report_of(folder, games):
    with store_of(folder, games) as store:
        return write_report(store, findings(store)).as_uri()


@pytest.mark.parametrize("width", [360, 1280])
def test_it_shows_the_run_and_fits_the_screen(page, played, width):
    folder, printed = played
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((folder / "report.html").as_uri())
    headings = ["Ratings", "Head to head", "Scores", "Climates", "Where the money went", "Games"]
    assert page.locator("h2").all_inner_texts() == headings
    assert page.locator("#ratings tbody .name").all_inner_texts() == [row["bot"] for row in printed["standings"]]
    assert page.locator("#head-to-head tbody tr:last-child td").all_inner_texts() == ["0%", "0%", ""]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_error_bars_are_drawn_to_scale(page, played):
    folder, printed = played
    page.goto((folder / "report.html").as_uri())
    boxes = [bar.bounding_box() for bar in page.locator("#ratings .error-bar").all()]
    drawn = [edge for box in boxes for edge in (box["x"], box["x"] + box["width"])]
    ends = [end for row in printed["standings"] for end in row["rating_interval"]]
    scale = (max(drawn) - min(drawn)) / (max(ends) - min(ends))
    assert drawn == pytest.approx([min(drawn) + scale * (end - min(ends)) for end in ends], abs=1.5)


def test_a_link_opens_its_own_game_even_in_a_moved_folder(page, played, tmp_path):
    folder, printed = played
    page.goto((shutil.copytree(folder, tmp_path / "moved") / "report.html").as_uri())
    page.get_by_role("link", name="Watch 3", exact=True).click()
    expect(page.locator(".village")).to_contain_text("baseline", timeout=60_000)
    assert page.title().startswith(" v ".join(printed["games"][2]["bots"]))


def test_a_kaggriculture_replay_opens_offline(page, page_problems, tmp_path):
    options = "--game", "kaggriculture", "--config", '{"episodeSteps": 12}', "--episodes", 1, "--diagnose"
    printed = run("eval", "starter", "pass", *options, "--out", "run", cwd=tmp_path).stdout
    assert "Mean of a game" in printed and "Report:  run/report.html" in printed
    page.goto((tmp_path / "run/report.html").as_uri())
    page.get_by_role("link", name="Watch game 1").first.click()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("starter", timeout=60_000)
    page.close()
    # Kaggle's own player asks for web fonts, and plays without them.
    page_problems[:] = [
        problem for problem in page_problems if "fonts.g" not in problem and "ERR_FAILED" not in problem
    ]


def test_pages_are_limited_and_a_deleted_replay_gets_no_link(played, tmp_path, monkeypatch):
    folder = shutil.copytree(played[0], tmp_path / "copy", ignore=shutil.ignore_patterns("pages", "game-00001.*"))
    monkeypatch.setattr(watch_pages, "MAX_PAGES", 2)
    with Store(folder) as store:
        text = write_report(store, findings(store)).read_text("utf-8")
    assert sorted(path.name for path in folder.glob("pages/watch*")) == [
        "watch-game-00002.html",
        "watch-game-00003.html",
    ]
    assert [number for number in range(1, 7) if f"watch-game-0000{number}" in text] == [2, 3]


def test_names_stay_text(page, tmp_path):
    books = {MARKUP: {"losses": {MARKUP: 5}}, "b": {"losses": {MARKUP: 9}}}
    games = [result(seed, {MARKUP: 2, "b": 1}, climate, books) for seed in (1, 2) for climate in (MARKUP, "standard")]
    page.goto(report_of(tmp_path, games))
    assert page.locator("img, script").count() == 0
    assert MARKUP in page.locator("h1").inner_text()


@pytest.mark.parametrize("seats", [{"a": None, "b": None}, {"a": 0}, {"a": 1e300, "b": 1e300}], ids=str)
def test_one_game_with_nothing_to_plot(page, tmp_path, seats):
    page.goto(report_of(tmp_path, [result(1, seats)]))
    assert page.locator("#ratings tbody tr").count() == len(seats)
    assert page.locator(".error-bar").count() == 0


def test_a_large_field(page, tmp_path):
    luck = random.Random(0)
    games = [result(n % 9, {f"bot {i}": luck.gauss(i, 30) for i in luck.sample(range(120), 4)}) for n in range(900)]
    page.goto(report_of(tmp_path, games))
    assert [page.locator(f"#{part} tbody tr").count() for part in ("ratings", "head-to-head", "games")] == [
        120,
        100,
        50,
    ]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_paths_that_are_not_utf8(tmp_path):
    name = os.fsdecode(b"caf\xe9")
    (tmp_path / f"{name}.py").write_text("def agent(obs):\n    return 0\n")
    run("eval", f"{name}.py", "--episodes", 1, "--out", name, *SHORT, cwd=tmp_path)
    assert "caf?" in (tmp_path / name / "report.html").read_text("utf-8")
