import json

import pytest
from playwright.sync_api import expect

import croprl_league as crl
from tests.viewer.replays import copy_with, go_to, play, texts


@pytest.fixture(scope="module")
def recorded():
    """A game, and the arguments that its bots were really called with."""
    calls = {}

    def spy(obs, config):
        calls[obs.step, obs.player] = json.loads(json.dumps([obs, config]))
        return {"action_id": 11, "forum_message": 'true "null" \\ é'} if obs.step % 2 else "plant_corn"

    return play([spy, spy], maxMonths=3, textObservation=True).toJSON(), calls


def test_it_shows_exactly_what_each_bot_was_given_and_answered(page, watch, recorded):
    replay, calls = recorded
    watch(replay)
    for (step, seat), (obs, _) in calls.items():
        go_to(page, step)
        page.locator(".inspector .chips button").nth(seat).click()
        assert json.loads(page.locator(".seen").text_content()) == obs
        assert json.loads(page.locator(".action").text_content()) == replay["steps"][step + 1][seat]["action"]


@pytest.mark.parametrize("has_clipboard_api", [True, False])
def test_the_observation_is_copied_as_json(page, watch, recorded, has_clipboard_api):
    replay, calls = recorded
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    seat = int(has_clipboard_api)  # the two cases share one clipboard
    watch(replay, step=4, seat=seat)
    page.evaluate("window.clipboard = navigator.clipboard")
    if not has_clipboard_api:
        page.evaluate("delete Navigator.prototype.clipboard")
    copy_with(page, "Copy JSON")
    assert json.loads(page.evaluate("clipboard.readText()")) == calls[4, seat][0]


COUNTER = """
calls = []

def agent(obs):
    calls.append(obs.step)
    return "FERTILIZE" if len(calls) == 4 else "WAIT"
"""


def test_the_copied_test_fails_until_a_bot_that_keeps_state_is_changed(page, open_html, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (bot := tmp_path / "counter.py").write_text(COUNTER)
    replay = crl.play(["starter", bot], config={"maxMonths": 5})
    replay.save('my "game".json.gz')
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_html(replay.page(file_name='my "game".json.gz'), "#step=3&seat=1")
    copy_with(page, "Copy for a test")
    test = page.evaluate("navigator.clipboard.readText()")
    with pytest.raises(AssertionError):
        exec(test, {})
    bot.write_text(COUNTER.replace("FERTILIZE", "PLANT_CORN"))
    exec(test, copied := {})
    assert (copied["turn"].recorded, copied["turn"].action) == ("FERTILIZE", "PLANT_CORN")


@pytest.mark.parametrize("size", [(1366, 650), (390, 800)])
def test_a_click_on_a_farm_brings_its_bots_answer_and_reward_into_view(page, watch, replay, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    watch(replay, step=2)
    page.locator(".land").nth(4).click()
    for part in (".action", ".answer .bad", ".reward"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert texts(page, ".village + .inspector [aria-pressed=true] .name") == ["clumsy"]
    page.get_by_role("button", name="Put it back").click()
    assert page.locator(".timeline + .inspector").count() == 1


def test_there_is_nothing_to_copy_where_a_bot_was_not_asked(page, watch, replay):
    watch(replay, seat=5)
    copy = page.get_by_role("button", name="Copy JSON")
    for step, asked in [(4, True), (5, False), (28, False)]:  # it crashes at step 4
        go_to(page, step)
        assert copy.is_enabled() == asked
        expect(page.locator(".answer")).to_contain_text("No answerCrashed at step 4.")


def test_a_note_is_shown_beside_its_move_as_text(page, open_html, recorded):
    markup = '</script><img src=x onerror="alert(1)"><think>'
    chat = [{"role": "user", "content": "Your move"}, {"role": "assistant", "content": markup}]
    notes = [{"step": 1, "seat": 1, "messages": chat, "prompt_tokens": 1200, "completion_tokens": 34}]
    notes += [{"step": step, "seat": 1, "messages": chat[:1], "fallback": "rate limited"} for step in (2, 3)]
    open_html(crl.Replay.from_json(recorded[0] | {"notes": notes}).page(), "#step=1&seat=1")
    assert texts(page, ".noted > .said, .tokens") == [markup, "1,200 prompt and 34 completion tokens"]
    page.get_by_text("The prompt: 1 message").click()
    expect(page.get_by_text("Your move")).to_be_visible()
    page.get_by_role("button", name="2 fallbacks in a row").last.click()
    assert texts(page, ".answer .fallback") == ["A fallback: rate limited"]
    expect(page.get_by_text("Your move")).to_be_visible()
    page.locator(".inspector .chips button").first.click()
    expect(page.locator(".noted")).to_be_hidden()


def test_damaged_notes_are_left_out(page, watch, recorded):
    notes = [None, {"step": 1, "seat": 9}, {"step": 1, "seat": 0, "text": {"onclick": "x"}, "messages": [None, 3]}]
    watch(recorded[0] | {"notes": notes}, step=1, seat=0)
    assert texts(page, ".noted .said") == ["", ""]
