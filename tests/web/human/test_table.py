"""A person plays in the browser."""

import pytest
from playwright.sync_api import expect

from croprl_league.sim.names import ACTION_NAMES
from croprl_league.web.human.person import Move
from croprl_league.web.human.server import Server
from tests.viewer.replays import amount, texts

KEYS = dict(zip(ACTION_NAMES, "w123ifshxlrm456", strict=True))


@pytest.fixture
def sit(page, seated):
    servers = []

    def start(*script, **settings):
        person, match = seated(*script, **settings)
        servers.append(Server(person))
        page.goto(servers[-1].address)
        expect(page.get_by_role("heading", name="How to play")).to_be_visible()
        page.keyboard.press("Enter")
        return person, match

    yield start
    servers.pop().close()


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("[aria-busy=false]")


def test_every_legal_action_has_a_button_that_costs_what_it_says(page, sit):
    _, match = sit(actionSlots=16, inflationRate=0.5, maxMonths=30)
    played = set()
    for key in "e" * 12 + "1ifles" + "2erxh" + "3eh4eh5eh6ehw":
        before = match.seen(1)
        offered = page.locator("[data-key]").evaluate_all("(nodes) => nodes.map((node) => node.dataset.key)")
        assert set(offered) == {"e", *(KEYS[ACTION_NAMES[action]] for action in before.legal_actions)}
        price = texts(page, f"[data-key='{key}'] .cost")
        press(page, key)
        for verb, *number in map(str.split, price):
            paid = before.cash_balance - match.seen(1).cash_balance
            assert paid == pytest.approx({"Costs": 1, "Brings": -1}[verb] * amount(*number) if number else 0, abs=0.5)
        played.add(key)
    assert played == {*KEYS.values(), "e"} - {"m"}
    assert match.seen(1).total_penalties == 0


def test_a_game_survives_a_reload_tells_of_a_sale_and_ends_on_the_last_page(page, sit):
    sit({0: "PLANT_CORN", 1: "TAKE_LOAN"})
    press(page, "2eee")
    page.reload()
    assert texts(page, ".standing-crop") == ["Corn3/4 mo", "Wheat3/3 moripe"]
    assert len(texts(page, "dd.cash")) == 1
    expect(page.locator(".advice")).to_contain_text("Your wheat is ripe")
    press(page, "he")
    expect(page.locator(".event-log")).to_contain_text("Sold 5.0 t of wheat at ₹800 a ton, for ₹4,000.")
    page.get_by_role("button", name="Skip to the end").click()
    page.locator("#retire").get_by_role("button", name="Skip to the end").click()
    expect(page.get_by_text("The last page")).to_be_visible()


def test_a_post_is_typed_without_playing_its_letters_and_stays_text(page, sit):
    _, match = sit({0: {"action_id": 11, "forum_message": "<b>mine</b>"}})
    page.keyboard.type("msell 1 file")
    press(page, ["Enter"])
    assert texts(page, ".said") == ["＜b＞mine＜/b＞", "sell 1 file"]
    assert (match.seen(1).step, match.seen(1).cash_balance) == (1, 10_000)


def test_a_double_click_plays_once_and_an_old_tab_catches_up(page, sit):
    person, match = sit()
    page.get_by_role("button", name="Plant corn").dblclick(delay=150)
    page.wait_for_selector("[aria-busy=false]")
    assert match.seen().step == 1
    person.play(Move(1, "FERTILIZE"))
    press(page, "l")
    assert (match.seen(1).current_debt, texts(page, "dd.cash")) == (0, ["₹8,800"])


def test_on_a_phone_nothing_overflows_and_the_desk_starts_on_the_first_screen(page, sit):
    page.set_viewport_size({"width": 360, "height": 740})
    sit()
    press(page, "1" + "e" * 7)
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
    expect(page.get_by_role("button", name="End the month")).to_be_in_viewport(ratio=1)
