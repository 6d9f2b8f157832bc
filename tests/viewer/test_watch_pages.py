"""The pages that a report links to."""

import gzip
import json
import shutil

from playwright.sync_api import expect

from tests.commands import invoke
from tests.viewer.replays import copy_with, shown_step


def sent_alone(tmp_path, *options):
    invoke("eval", *options, "--episodes", 1, "--workers", 1, "--out", tmp_path / "run")
    return shutil.move(tmp_path / "run/pages/watch-game-00001.html", tmp_path / "mailed é.html")


def test_a_page_that_is_sent_alone_plays_and_keeps_its_step_through_links_and_reloads(page, tmp_path):
    file = sent_alone(tmp_path, "starter", "baseline", "--config", '{"maxMonths": 4}')
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{file.as_uri()}#step=3&seat=1")
    assert shown_step(page) == 3
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**#step=4&seat=1")
    page.reload()
    assert shown_step(page) == 4
    copy_with(page, "Copy a link")
    assert page.evaluate("navigator.clipboard.readText()") == f"{file.as_uri()}#step=4&seat=1"


def test_another_games_page_that_is_sent_alone_says_what_it_needs_and_gives_its_replay(page, page_problems, tmp_path):
    page.goto(
        sent_alone(
            tmp_path, "random", "negamax", "--game", "connectx", "--config", '{"rows": 4, "columns": 4}'
        ).as_uri()
    )
    expect(page.get_by_text("croprl view game-00001.json.gz")).to_be_visible()
    with page.expect_download() as saving:
        page.get_by_role("link", name="save the replay").click()
    assert json.loads(gzip.decompress(saving.value.path().read_bytes()))["name"] == "connectx"
    page_problems[:] = [problem for problem in page_problems if "ERR_FILE_NOT_FOUND" not in problem]
