import pytest
from playwright.sync_api import expect
from pytest import approx

from croprl_league import viewer
from tests.viewer.replays import copy_with, play, shown_step, texts


def test_keys_move_by_step_month_and_moment(page, watch, replay):
    watch(replay)
    page.locator(".moments .chip", has_text="Spoilage").click()
    presses = [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("Shift+ArrowRight", 2),
        ("Shift+ArrowRight", 4),
        ("ArrowLeft", 3),
        ("Shift+ArrowLeft", 2),
        ("n", 7),
        ("n", 13),
        ("p", 7),
        ("End", 28),
        ("ArrowRight", 28),
        ("Home", 0),
    ]
    for key, step in presses:
        page.keyboard.press(key)
        assert shown_step(page) == step, key
    page.keyboard.press("3")
    assert texts(page, ".farm.chosen .name") == ["sleeper"]


def test_buttons_move_by_step_and_month(page, watch, replay):
    watch(replay, step=5)
    for name, step in [("Next month", 6), ("Next step", 7), ("Previous month", 6), ("Previous step", 5)]:
        page.get_by_role("button", name=name).click()
        assert shown_step(page) == step


def test_playback_follows_its_speed_pauses_and_stops_at_the_end(page, watch, replay):
    page.clock.install(time=0)
    watch(replay)
    page.clock.pause_at(3600)
    page.keyboard.press("Space")
    page.clock.run_for(1100)
    assert shown_step(page) == 4
    page.keyboard.press("+")
    page.clock.run_for(1000)
    assert shown_step(page) == 12
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(1000)
    assert shown_step(page) == 12
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play", exact=True).click()
    page.clock.run_for(1000)
    assert shown_step(page) == 28
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


@pytest.mark.parametrize(("motion", "plays"), [("no-preference", True), ("reduce", False)])
def test_a_replay_starts_by_itself_unless_motion_is_unwelcome(page, open_html, replay, motion, plays):
    page.emulate_media(reduced_motion=motion)
    page.add_init_script("requestAnimationFrame = () => 0")  # so that it can't reach the end on a slow machine
    open_html(viewer.replay_page(replay))
    assert page.get_by_role("button", name="Pause").count() == plays


def test_dragging_on_any_chart_moves_the_one_cursor(page, watch, replay):
    watch(replay)
    chart = page.locator(".market .plotted").first
    chart.scroll_into_view_if_needed()
    box = chart.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 5)
    page.mouse.down()
    assert shown_step(page) == 14
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] - 100)
    page.mouse.up()
    assert shown_step(page) == 7
    assert page.locator(".cursor").bounding_box()["x"] == approx(box["x"] + box["width"] / 4, abs=2)


def test_a_link_leads_to_its_step_and_seat(page, watch, replay):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    watch(replay, step=9, seat=2)
    page.keyboard.press("ArrowRight")
    page.wait_for_url(lambda url: url.endswith("#step=10&seat=2"))
    copy_with(page, "Copy a link")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    page.reload()
    assert (shown_step(page), texts(page, ".farm.chosen .name")) == (10, ["hoarder"])
    page.evaluate("location.hash = 'step=3&seat=99'")
    expect(page.locator(".position")).to_have_text("Step 3 / 28")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_theme_follows_the_system_and_can_be_switched(page, watch, replay, scheme):
    def is_dark():
        return page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    page.emulate_media(color_scheme=scheme)
    watch(replay)
    assert is_dark() == (scheme == "dark")
    page.get_by_role("button", name="Switch between light and dark").click()
    assert is_dark() == (scheme == "light")
    page.reload()
    assert is_dark() == (scheme == "light")
    watch(replay)  # as a new visit
    assert is_dark() == (scheme == "light")


def test_the_theme_lasts_through_a_reload_in_a_sandbox_that_has_no_storage(page, replay):
    sandbox = {"Content-Security-Policy": "sandbox allow-scripts", "Content-Type": "text/html"}
    page.route("http://localhost/", lambda route: route.fulfill(body=viewer.replay_page(replay), headers=sandbox))
    page.goto("http://localhost/#step=1")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**/#step=2&seat=0")
    page.reload()
    assert page.locator("html").get_attribute("data-theme") == "dark"


@pytest.mark.parametrize("control", ["select", ".seen", ".wide", "input[type=range]"])
def test_the_arrow_keys_step_whatever_was_clicked_last(page, watch, replay, control):
    watch(replay, step=5)
    page.locator(control).click()
    if control == "select":
        page.keyboard.press("Escape")
        page.get_by_label("Speed").select_option("2")
        page.get_by_label("Speed").focus()
    before, speed = shown_step(page), page.get_by_label("Speed").input_value()
    page.keyboard.press("ArrowRight")
    assert (shown_step(page), page.get_by_label("Speed").input_value()) == (before + 1, speed)


def test_key_moments_keep_their_room_beside_eight_farms_on_a_low_screen(page, watch, replay):
    page.set_viewport_size({"width": 1366, "height": 650})
    watch(replay)
    feed, bar = (page.locator(part).bounding_box() for part in (".moments .feed", ".transport"))
    row = page.locator(".moments li").first.bounding_box()["height"]
    assert feed["height"] > 4 * row and bar["y"] - feed["y"] > 3 * row
    page.mouse.wheel(0, 400)
    expect(page.locator(".forum")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("farms", range(1, 9))
def test_nothing_overflows_at_any_size_and_a_small_frame_holds_every_farm(page, watch, farms):
    replay = play(["starter"] * farms, maxMonths=2).toJSON()
    replay["info"]["TeamNames"] = ["W" * 150] * farms
    watch(replay, step=999)
    for width, height in [(1920, 1080), (1100, 700), (768, 1024), (320, 640), (800, 360), (300, 300)]:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")  # once the charts are redrawn
        expect(page.locator(".play")).to_be_in_viewport(ratio=1)
    for plaque in page.locator(".plaque").all():
        expect(plaque).to_be_in_viewport(ratio=0.99)
