"""The village, the charts and the key moments tell what the scripted bots did."""

import json

from playwright.sync_api import expect

from croprl_league.replays.pages import replay_page
from tests.viewer.replays import go_to, play, scripted, shown_step, texts


def moments(page, label):
    page.locator(".moments .chip", has_text=label).click()
    return page.locator(".moments li button")


def test_a_crop_is_thirsty_then_grows_ripens_and_rots(page, watch, replay):
    watch(replay)
    field = page.locator(".field").nth(3)  # chickpea, which takes three months
    heights = []
    for step, condition in [(0, "fallow"), (1, "growing"), (2, "thirsty"), (4, "growing"), (6, "ripe"), (8, "rotting")]:
        go_to(page, step)
        assert field.get_attribute("data-condition") == condition
        heights.append(field.locator(".plants").evaluate("(plants) => plants.getBBox().height"))
    assert 0 == heights[0] < heights[1] < heights[3] < heights[4]


def test_each_farm_shows_its_answer_however_the_bot_spelt_it(page, watch, replay):
    watch(replay)
    assert texts(page, ".activity span")[:5] == [
        "Plants corn",
        "Plants corn",
        "Plants wheat",
        "Plants chickpea",
        "Waits",
    ]
    go_to(page, 2)
    assert texts(page, ".activity span")[4:] == ["Illegal: repay loan", "Waits", "Fertilizes", "Posts"]
    go_to(page, 5)
    assert texts(page, ".activity span")[4:6] == ["Unreadable action", "Crashed"]


def test_posts_appear_when_they_are_made(page, watch, replay):
    watch(replay, step=1)
    assert texts(page, ".bubble") == ["HOLDING NOTHING"]
    go_to(page, 2)
    assert texts(page, ".bubble") == texts(page, ".forum .now .said") == ["Keep off corn"]
    assert page.locator(".forum li:not(.ahead)").count() == 3


def test_a_glut_names_everyone_who_sold_into_it(page, watch, replay):
    watch(replay)
    glut = moments(page, "Gluts").first
    expect(glut).to_contain_text("Corn glut")
    assert glut.locator(".badge").all_text_contents() == ["0", "1"]
    glut.click()
    assert shown_step(page) == 9


def test_spoilage_is_found_in_the_field_and_in_the_store(page, watch, replay):
    watch(replay)
    found = moments(page, "Spoilage")
    assert found.locator("b").all_text_contents() == ["Chickpea rots in the field", "Wheat spoils in store"]
    found.last.click()
    assert shown_step(page) == 13  # stored in month 3, and older than 3 at the fourth month end


def test_a_store_that_is_sold_at_the_last_moment_did_not_spoil(page, watch):
    bot = scripted({0: "PLANT_WHEAT", 3: "HARVEST_STORE", 6: "SELL_INVENTORY"})
    watch(play([bot], actionSlots=1).toJSON(), step=6)
    assert texts(page, "dd.store")[0].endswith("wheat, 3 mo")
    assert "Spoilage" not in page.locator(".moments").text_content()


def test_illegal_actions_come_with_their_reason_and_a_run_is_one_moment(page, watch, replay):
    watch(replay)
    run, unreadable = moments(page, "Illegal").all_text_contents()[:2]
    assert "2 illegal actions in a row" in run
    assert replay["steps"][3][4]["observation"]["last_action_error"] in run
    assert "'dance'" in unreadable


def test_bankruptcy_and_a_crash_are_told_apart(page, watch, replay):
    replay["info"]["failures"] = [{"seat": 5, "step": 5, "status": "ERROR", "message": "bot.py line 3: no plan"}]
    watch(replay)
    crash = moments(page, "Crashes")
    expect(crash).to_contain_text("bot.py line 3: no plan")
    expect(crash).to_contain_text("crashed at step 4")
    crash.click()
    assert (shown_step(page), texts(page, ".stamp")) == (4, ["Crashed"])
    moments(page, "Bankruptcies").click()
    assert shown_step(page) == [state[6]["status"] for state in replay["steps"]].index("DONE") - 1
    assert texts(page, ".stamp") == ["Crashed", "Bankrupt"]


def test_charts_mark_every_shock_hyped_month_sale_and_planting(page, watch, replay):
    watch(replay)
    months = [replay["steps"][2 * month][0]["observation"] for month in range(14)]
    hyped = sum(hype["level"] > 0 for month in months for hype in month["market"]["hype"].values())
    shocks = sum(len(month["secret"]["shocks"]) for month in months)
    assert hyped and shocks
    expect(page.locator(".timeline .hype")).to_have_count(hyped)
    expect(page.locator(".timeline .shock")).to_have_count(shocks)
    expect(page.locator(".timeline .clearing")).to_have_count(1)
    assert texts(page, ".planting title") == [
        "Corn, Jan Y1 to May Y1",
        "Corn, Jan Y1 to May Y1",
        "Wheat, Jan Y1 to Apr Y1",
        "Chickpea, Jan Y1 to Feb Y2",
    ]


def test_the_page_tells_the_recorded_events_and_crops_and_infers_none(page, watch, replay):
    text = json.dumps(replay).replace("WHEAT", "BARLEY")
    replay = json.loads(text.replace('"kind": "rotting"', '"kind": "of a later release"'))
    watch(replay, step=6, seat=2)
    assert texts(page, ".standing-crop span:first-child")[2] == "Barley"
    tons = replay["steps"][7][2]["observation"]["stored_amount"]
    assert texts(page, ".followed li") == [f"Harvested {tons:.1f} t of barley.", f"Stored {tons:.1f} t of barley."]
    assert moments(page, "Spoilage").locator("b").all_text_contents() == ["Barley spoils in store"]


def test_a_reviews_mistakes_are_key_moments(page, open_html, replay):
    mistake = {"seat": 3, "step": 7, "played": "WAIT", "better": "HARVEST_SELL", "cost": 612.4}
    open_html(replay_page(replay, [mistake]), "#step=0")
    moments(page, "Mistakes").click()
    assert (shown_step(page), texts(page, ".farm.chosen .name")) == (7, ["sleeper"])
    assert texts(page, ".moments li b") == ["A mistake of about ₹612"]
    assert texts(page, ".advice") == ["Played: wait. Better: harvest and sell."]


def test_the_end_names_the_winner(page, watch, replay):
    watch(replay, step=len(replay["steps"]) - 1)
    winner = max(range(8), key=lambda seat: replay["rewards"][seat] or -1e9)
    expect(page.locator(".verdict")).to_contain_text(replay["info"]["TeamNames"][winner])


def test_an_unfinished_game_has_no_winner(page, watch, replay):
    for length in (1, 4):
        watch(replay | {"steps": replay["steps"][:length]}, step=99)
        assert shown_step(page) == length - 1
        expect(page.locator(".verdict")).to_contain_text("Unfinished")
        expect(page.locator(".scoreboard")).to_contain_text("Still playing")


def test_a_game_whose_only_bot_fails_ends_without_another_clearing(page, watch):
    bot = scripted({0: "PLANT_WHEAT", 3: "HARVEST_SELL", 4: ValueError()})
    watch(play([bot], actionSlots=1).toJSON(), step=5)
    expect(page.locator(".verdict")).to_have_text("No bot finished")
    expect(page.locator(".timeline .clearing")).to_have_count(1)


def test_a_long_forum_is_listed_a_stretch_at_a_time(page, watch):
    def chatter(obs):
        return {"action_id": 11, "forum_message": f"post {obs.step}"}

    watch(play([chatter] * 4, maxMonths=25).toJSON(), step=49)
    assert page.locator(".forum li").count() < 200
    assert texts(page, ".forum .now .said") == ["post 49"] * 4
    go_to(page, 1)
    assert texts(page, ".forum .now .said") == ["post 1"] * 4
    page.locator(".forum").get_by_role("button", name="later…").click()
    assert shown_step(page) == 30
