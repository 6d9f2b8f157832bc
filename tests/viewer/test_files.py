"""Files as people really have them."""

import gzip
import json
import random

import pytest
from playwright.sync_api import expect

from croprl_league import viewer
from tests.viewer.replays import play, scripted, shown_step


def choose(page, content, name="game.json"):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": content})


def encoded(replay):
    return json.dumps(replay).encode()


def without_a_key(replay):
    del replay["steps"][7][2]["observation"]["cash_balance"]
    return encoded(replay)


def with_a_broken_event(replay):
    replay["steps"][10][0]["info"]["village_events"][1]["price"] = "dear"
    return encoded(replay)


def deeply_nested(replay):
    replay["steps"][1][0]["action"] = "here"
    return encoded(replay).replace(b'"here"', b"[" * 20000 + b"]" * 20000)


GOOD_FILES = {
    "game.json": encoded,
    "GAME.JSON.GZ": lambda replay: gzip.compress(encoded(replay)),
    "unpacked by the browser.json.gz": encoded,
    "notepad é.json": lambda replay: json.dumps(replay, indent=1).replace("\n", "\r\n").encode("utf-8-sig"),
}

BAD_FILES = {
    "cut off": lambda replay: encoded(replay)[:-1000],
    "cut off or damaged": lambda replay: gzip.compress(encoded(replay))[:-1000],
    "is empty": lambda replay: b"",
    "not a replay. A replay is": lambda replay: b"\x89PNG\r\n",
    "JSON, but not a replay": lambda replay: b"null",
    "another game, “connectx”": lambda replay: encoded(replay | {"name": "connectx"}),
    "croprl view FILE": lambda replay: encoded(replay | {"name": "kaggriculture"}),
    "format version 2": lambda replay: encoded(replay | {"info": {"format_version": 2}}),
    "no steps": lambda replay: encoded(replay | {"steps": []}),
    "configuration is incomplete": lambda replay: encoded(replay | {"configuration": {}}),
    "step 7 is incomplete": without_a_key,
    "step 10 is incomplete": with_a_broken_event,
    "32 levels": deeply_nested,
    "more than 400 MB": lambda replay: gzip.compress(b" " * (401 * 2**20), compresslevel=1),
}


@pytest.mark.parametrize("name", GOOD_FILES)
def test_a_file_opens(page, open_html, replay, name):
    open_html(viewer.document())
    choose(page, GOOD_FILES[name](replay), name)
    expect(page.locator(".plaque .name")).to_have_text(replay["info"]["TeamNames"])


def test_a_bad_file_gets_a_clear_message_and_the_open_replay_stays(page, watch, replay):
    watch(replay, step=5)
    for index, (message, content) in enumerate(BAD_FILES.items()):
        choose(page, content(json.loads(encoded(replay))), f"{index}.json")
        expect(page.get_by_role("alert")).to_contain_text(f"{index}.json: ", timeout=60_000)
        assert message in page.get_by_role("alert").text_content()
    page.keyboard.press("ArrowRight")
    assert shown_step(page) == 6


def test_the_address_stops_pointing_into_a_game_that_another_file_replaced(page, watch, replay):
    watch(replay, step=5)
    page.keyboard.press("ArrowRight")
    choose(page, encoded(replay | {"steps": replay["steps"][:3]}))
    expect(page.locator(".position")).to_contain_text("/ 2")
    page.wait_for_timeout(400)  # an address that was due must not come late
    assert "#" not in page.url


@pytest.mark.parametrize("way", ["embedded", "as a file"])
def test_the_replay_is_saved_from_its_page_with_its_numbers_as_they_were(page, open_html, way):
    replay = json.loads(json.dumps(play([scripted({0: 7.0})], maxMonths=1).toJSON()))
    packed = gzip.compress(encoded(replay))
    open_html(viewer.replay_page(replay) if way == "embedded" else viewer.file_page("replay.json.gz", packed))
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save the replay").click()
    assert saving.value.suggested_filename == "replay.json.gz"
    assert encoded(json.loads(gzip.decompress(saving.value.path().read_bytes()))) == encoded(replay)


def test_a_cut_off_page_says_so(page, open_html, replay):
    open_html(viewer.replay_page(replay)[:-5000])
    expect(page.get_by_role("alert")).to_contain_text("cut off")


def test_a_replay_with_any_value_spoilt_is_shown_or_refused_and_never_raises(page, open_html, replay):
    replay["steps"] = replay["steps"][:12]
    del replay["specification"]
    open_html(viewer.document())
    rng = random.Random(0)
    for _ in range(40):
        holder, key = replay, rng.choice(["steps"] * 4 + ["configuration", "info"])
        while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        original, holder[key] = holder[key], rng.choice([None, "x", -1, 1e300, [], {"onclick": "alert(1)"}])
        outcome = page.evaluate(TRY_REPLAY, json.dumps(replay))
        assert outcome == "shown" or outcome.startswith(("This replay", "This is JSON"))
        holder[key] = original


TRY_REPLAY = """async (json) => {
  const delivered = new Promise((resolve) => addEventListener("message", () => setTimeout(resolve), {once: true}));
  postMessage({replay: JSON.parse(json)}, "*");
  await delivered;
  const problem = document.querySelector("[role=alert]");
  if (problem) return problem.textContent;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));  // the charts are drawn
  for (const key of ["Home", ...Array(12).fill("ArrowRight")]) {
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key}));
  }
  return "shown";
}"""
