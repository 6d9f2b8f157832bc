"""The whole path in Chromium, against a real server that plays real games."""

import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.serving import address_in, greeting, serving
from tests.leagues import CRASH, needs_confinement, zipped

pytestmark = needs_confinement

WAITER = b"def agent(obs):\n    return 0\n"


def sign_in(page, link):
    page.goto(link)
    expect(page.get_by_label("Link or token")).to_have_value(re.compile("crl_"))
    assert "crl_" not in page.url
    page.get_by_role("button", name="Sign in").click()


def upload(page, name, content):
    page.get_by_role("navigation", name="Site").get_by_text("Submit").click()
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    page.get_by_role("button", name="Submit bot").click()


@pytest.mark.parametrize(("game", "config"), [("croprl", {"maxMonths": 6}), ("kaggriculture", {"episodeSteps": 30})])
def test_from_invitation_to_replay(page, page_problems, tmp_path, game, config):
    page.set_default_timeout(180_000)
    expect.set_options(timeout=180_000)
    with serving(tmp_path, "--game", game, "--config", json.dumps(config), "--workers", "1") as server:
        said = greeting(server)
        sign_in(page, re.search(r"\S+/join#\S+", said)[0])
        page.get_by_label("Team names").fill("Rain <b>Makers</b>\n\nBees\n")
        page.get_by_role("button", name="Preview").click()
        page.get_by_role("button", name="Invite 2 teams").click()
        expect(page.locator("#teams")).to_contain_text("Rain <b>Makers</b>")
        link = page.locator(".slip input").first.input_value()
        page.get_by_role("button", name="Copy all").click()
        page.context.clear_cookies()

        sign_in(page, link)
        upload(page, "broken.py", CRASH)
        expect(page.locator("pre.log")).to_contain_text("my private note")
        upload(page, "drizzle.zip", zipped({"main.py": WAITER, "notes.txt": b"hello"}))
        expect(page.locator("h1 .chip")).to_have_text("active")
        expect(page.locator("svg.history")).to_be_visible()

        page.goto(address_in(said))
        own_row = page.locator("tr.marked")
        expect(own_row).to_contain_text("drizzle")
        expect(own_row.locator(".interval")).to_be_visible()
        expect(page.locator("#latest .game b").first).not_to_have_text(
            page.locator("#latest .game b").first.inner_text()
        )
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.set_viewport_size({"width": 1280, "height": 900})

        own_row.get_by_role("link", name="drizzle").click()
        page.locator("#record .game").first.click()
        expect(page.frame_locator("iframe").get_by_text("drizzle").first).to_be_visible()
        assert page.frames[1].evaluate("origin") == "null"
        assert (
            page.frames[1].evaluate("() => { try { document.cookie } catch (e) { return e.name } }") == "SecurityError"
        )
    if game == "kaggriculture":  # Kaggle's viewer asks for web fonts, which the sandbox blocks
        page_problems[:] = [problem for problem in page_problems if "fonts.googleapis.com" not in problem]
