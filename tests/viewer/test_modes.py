"""Each way that a replay reaches the page."""

import gzip
import html
import json

import pytest
from playwright.sync_api import expect

import croprl_league
from croprl_league import viewer
from tests.viewer.replays import MARKUP, play, scripted, shown_step, texts

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def notebook_html(env, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    env.render(mode="ipython", playing=False)
    return shown[0].data


@pytest.fixture
def framed(page, open_html):
    """The empty viewer in a frame, once it has said that it is ready."""
    listener = "<script>addEventListener('message', (event) => window.heard = event.data)</script>"
    open_html(f'{listener}<iframe width=1200 height=800 srcdoc="{html.escape(viewer.document())}"></iframe>')
    assert page.wait_for_function("window.heard").json_value() == {"ready": True}
    return page.frames[1]


def post(page, **message):
    page.evaluate("(json) => frames[0].postMessage(JSON.parse(json), '*')", json.dumps(message))


@pytest.mark.parametrize("mode", ["html", "ipython", "page", "message", "drop"])
def test_markup_in_names_posts_and_failures_is_text(page, open_html, monkeypatch, request, mode):
    env = play([scripted({0: {"action_id": 11, "forum_message": "hi"}}), scripted({1: ValueError()})], maxMonths=2)
    # Put in after the game, as in a replay that never went through our interpreter.
    markup = MARKUP.replace("&lt;", "") if mode == "ipython" else MARKUP  # Kaggle's frame decodes entities
    env.info |= {"TeamNames": [markup, "plain"], "climate": markup, "failures": [{"seat": 1, "message": markup}]}
    env.steps[1][0].info.events[0]["text"] = markup
    view = page
    if mode == "html":
        open_html(env.render(mode="html"))
    elif mode == "ipython":
        open_html(notebook_html(env, monkeypatch))
        view = page.frames[1]
    elif mode == "page":
        open_html(viewer.replay_page(env.toJSON()))
    elif mode == "message":
        view = request.getfixturevalue("framed")
        post(page, environment=env.toJSON())
    else:
        open_html(viewer.document())
        page.evaluate(DROP, ["game.json.gz", list(gzip.compress(json.dumps(env.toJSON()).encode()))])
    expect(view.locator(".plaque .name")).to_have_text([markup, "plain"])
    assert texts(view, ".said") == [markup]
    assert markup in view.locator(".moments").text_content()
    assert view.locator("img, b:text-is('bold')").count() == 0


def test_kaggles_logs_show_as_text_at_their_own_step(page, open_html):
    def printer(obs):
        print(f"answering step {obs.step}")
        return 0 if obs.step < 2 else 1 / 0

    env = play([printer])
    env.logs[-2][0]["stderr"] = MARKUP
    open_html(env.render(mode="html", step=1, playing=False))
    assert texts(page, ".log") == ["answering step 1\n", MARKUP]
    expect(page.locator(".moments")).to_contain_text("ZeroDivisionError")
    assert page.evaluate("window.kaggle.environment.name") == "croprl"


def test_a_game_in_progress_opens_paused_at_its_latest_step(page, open_html):
    env = croprl_league.make()
    env.reset(2)
    env.step([1, 2])
    open_html(env.render(mode="html"))
    assert shown_step(page) == 1
    assert texts(page, ".plaque .name") == ["Player 0", "Player 1"]


def test_a_host_may_set_window_kaggle_itself(page, open_html, replay):
    page.add_init_script(f"window.kaggle = {json.dumps({'environment': replay, 'step': 7})}")
    open_html(viewer.document())
    assert shown_step(page) == 7


def test_a_notebooks_small_frame_can_be_played(page, open_html, monkeypatch):
    open_html(notebook_html(play(["starter"] * 4, maxMonths=2), monkeypatch))
    frame = page.frames[1]
    assert frame.evaluate("[innerWidth, innerHeight]") == [300, 300]
    frame.get_by_role("button", name="Play", exact=True).click()
    expect(frame.locator(".verdict")).to_contain_text("4 farms tie")


def test_a_frame_speaks_kaggles_protocol(page, framed, replay):
    steps = replay.pop("steps")
    post(page, environment=replay, step=3)
    post(page, environment={"steps": steps[:10]})
    expect(framed.locator(".position")).to_have_text("Step 3 / 9")
    post(page, step=6)
    expect(framed.locator(".position")).to_have_text("Step 6 / 9")
    post(page, agents=[{"index": 0, "name": "renamed"}])
    expect(framed.locator(".plaque .name").first).to_have_text("renamed")
    post(page, replay=replay | {"steps": steps})
    expect(framed.locator(".position")).to_have_text("Step 6 / 28")
    post(page, unrelated=True, step="soon")
    post(page, replay={"name": "chess", "steps": []})
    expect(framed.get_by_role("alert")).to_contain_text("another game")
    assert shown_step(framed) == 6
