import json

import pytest
from playwright.sync_api import expect

from tests.viewer.replays import copy_with, go_to, play


@pytest.fixture(scope="module")
def recorded():
    """A game, and the arguments that its bots were really called with."""
    calls = {}

    def spy(obs, config):
        calls[obs.step + 1, obs.player] = json.loads(json.dumps([obs, config]))
        return {"action_id": 11, "forum_message": 'true "null" \\ é'} if obs.step % 2 else "plant_corn"

    return play([spy, spy], maxMonths=3, textObservation=True).toJSON(), calls


def test_it_shows_exactly_what_each_bot_was_given_and_answered(page, watch, recorded):
    replay, calls = recorded
    watch(replay)
    for (step, seat), (obs, _) in calls.items():
        go_to(page, step)
        page.locator(".inspector .chips button").nth(seat).click()
        assert json.loads(page.locator(".seen").text_content()) == obs
        assert json.loads(page.locator(".action").text_content()) == replay["steps"][step][seat]["action"]


@pytest.mark.parametrize("has_clipboard_api", [True, False])
def test_the_copied_python_rebuilds_the_bots_arguments(page, watch, recorded, has_clipboard_api):
    replay, calls = recorded
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    seat = int(has_clipboard_api)  # the two cases share one clipboard
    watch(replay, step=4, seat=seat)
    page.evaluate("window.clipboard = navigator.clipboard")
    if not has_clipboard_api:
        page.evaluate("delete Navigator.prototype.clipboard")
    copy_with(page, "Copy for a test")
    copied = {}
    exec(page.evaluate("clipboard.readText()"), copied)
    assert [copied["obs"], copied["config"]] == calls[4, seat]
    assert copied["obs"].market.backlog.CORN == 0
    assert copied["answered"] == replay["steps"][4][seat]["action"]


def test_there_is_nothing_to_copy_where_a_bot_was_not_asked(page, watch, replay):
    watch(replay, seat=5)
    copy = page.get_by_role("button", name="Copy JSON")
    for step, asked in [(0, False), (5, True), (6, False)]:  # it crashes in step 5
        go_to(page, step)
        assert copy.is_enabled() == asked
        expect(page.locator(".answer")).to_contain_text("No answer")
