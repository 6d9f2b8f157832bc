"""The forms, as people use them: with double clicks, old tabs and pasted text. Games are made up."""

import csv
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import entries, teams
from croprl_league.hosting.storage import creation
from tests.leagues import enter, live_site, scoring, until

DEADLINE = 4102444800  # 2100-01-01 00:00 UTC


@pytest.fixture
def user(browser, league, tokens):
    """In India. It answers each dialog with `agrees`, and keeps their texts."""
    creation.change_settings(league, {"settle_games": 1, "games_per_hour": 0, "requests_per_minute": 10**6})
    options = {"timezone_id": "Asia/Kolkata", "locale": "en-GB", "permissions": ["clipboard-read"]}
    with live_site(league) as server, browser.new_context(base_url=server.address, **options) as context:
        page, errors = context.new_page(), []
        user = SimpleNamespace(page=page, agrees=True, asked=[], address=server.address)

        def answer(dialog):
            user.asked.append(dialog.message or dialog.type)
            dialog.accept() if user.agrees else dialog.dismiss()

        def sign_in(who):
            page.goto(f"/join#{tokens[who]}")
            with page.expect_navigation():
                user.button("Sign in").click()

        page.on("dialog", answer)
        page.on("pageerror", lambda error: errors.append(error))
        user.sign_in, user.button = sign_in, lambda name: page.get_by_role("button", name=name, exact=True)
        yield user
    assert not errors


def double_click(page, button, pause_ms):
    """With a pause, the first click is answered before the second lands."""
    button.hover()
    for count in 1, 2:
        page.mouse.down(click_count=count), page.mouse.up(click_count=count)
        page.wait_for_timeout(pause_ms)


@pytest.mark.parametrize("pause_ms", [0, 400])
def test_double_clicks_do_a_thing_once(user, league, pause_ms):
    user.sign_in("organiser")
    user.page.get_by_label("Deadline").fill("2100-01-01T05:30")
    double_click(user.page, user.button("Set deadline"), pause_ms)
    expect(user.page.locator("#season")).to_contain_text("1 Jan 2100, 05:30 GMT+5:30")
    expect(user.page.get_by_label("Deadline")).to_have_value("2100-01-01T05:30")
    double_click(user.page, user.button("Disable").first, pause_ms)
    expect(user.button("Enable")).to_be_visible()
    assert (seasons.get_season(league).deadline, teams.get_team(league, 1)["disabled"]) == (DEADLINE, True)
    assert user.asked == ["Disable Ants? It stops playing until you enable it."]


def test_what_is_destructive_waits_for_a_yes(user, league):
    seasons.set_deadline(league, DEADLINE)
    user.sign_in("organiser")
    user.agrees = False
    user.page.get_by_text("Rename, revoke or delete").first.click()
    user.page.get_by_label("Replays and logs to keep").fill("1")
    names = "Remove deadline", "Close the season now", "New link", "Disable", "Revoke link", "Delete", "Save settings"
    for name in *names, "Sign out":
        user.button(name).first.click()
    assert len(user.asked) == len(names) + 1
    season, ants = seasons.get_season(league), teams.all_teams(league)[0]
    assert (season.deadline, season.state, league.settings.replay_mb) == (DEADLINE, "open", 2000)
    assert (ants["name"], ants["disabled"], bool(ants["token_mark"])) == ("Ants", False, True)
    user.agrees = True
    user.button("Remove deadline").click()
    expect(user.page.locator("#season")).to_contain_text("It has no deadline")


def test_an_old_page_undoes_nothing_that_was_changed_elsewhere(user, league):
    user.sign_in("organiser")
    quota, bots = user.page.get_by_label("Submissions a team"), user.page.get_by_label("How many of a team")
    bots.fill("3")
    creation.change_settings(league, {"daily_quota": 9})
    user.button("Save settings").click()
    expect(quota).to_have_value("9")
    assert (league.settings.daily_quota, league.settings.active_bots) == (9, 3)

    quota.fill("10")
    creation.change_settings(league, {"daily_quota": 20})
    user.button("Save settings").click()
    expect(user.page.locator("#outcome")).to_contain_text("has changed since this page showed it")
    expect(quota).to_have_value("20")


def test_from_a_class_list_to_links_that_are_not_lost(user, league):
    page = user.page
    user.sign_in("organiser")
    page.get_by_label("Team names").fill("Name\tTeam\nAda\tÉquipe Maïs\nBo\téquipe maïs\nCy\tAnts\nDi\t=Cats")
    user.button("Preview").click()
    expect(page.locator("#preview tr")).to_have_text([re.compile(end) for end in ("New", "above", "already", "New")])
    page.get_by_label("Names are in").select_option("Name")
    expect(user.button("Invite 4 teams")).to_be_visible()
    page.get_by_label("Names are in").select_option("Team")
    assert len(teams.all_teams(league)) == 2
    user.button("Invite 2 teams").dblclick()
    slips = page.locator(".slip input")
    expect(slips.first).to_have_value(re.compile(rf"{user.address}/join\?team=equipe-mais#crl_"))

    old = slips.first.input_value()
    page.locator(".team-row", has_text="Équipe Maïs").get_by_role("button", name="New link").click()
    expect(slips.first).not_to_have_value(old)
    expect(slips).to_have_count(2)
    user.agrees = False
    page.get_by_role("link", name="Integrity list").click(no_wait_after=True)
    page.wait_for_timeout(300)
    assert user.asked[-1] == "beforeunload"

    links = [slip.input_value() for slip in slips.all()]
    user.button("Copy all").click()
    assert page.evaluate("navigator.clipboard.readText()") == f"Équipe Maïs\t{links[0]}\n'=Cats\t{links[1]}"
    with page.expect_download() as download:
        user.button("Download").click()
    rows = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert rows == [["team", "link"], ["Équipe Maïs", links[0]], ["'=Cats", links[1]]]

    page.goto(links[0])
    expect(page.locator("#invited")).to_have_text("This link is for Équipe Maïs.")
    user.button("Sign in").click()
    page.get_by_role("link", name="Stay the organiser").click()
    expect(page.locator("h1")).to_have_text("Organise")
    page.goto(links[0])
    user.button("Sign in").click()
    user.button("Sign in as the team anyway").click()
    expect(page.locator("h1")).to_have_text("Équipe Maïs")


def test_renaming_and_deleting_a_team(user, league):
    user.sign_in("organiser")
    user.button("New link").first.click()
    expect(user.page.locator(".slip b")).to_have_text("Ants")
    user.page.wait_for_load_state("networkidle")
    user.page.get_by_text("Rename, revoke or delete").first.click()
    user.page.locator("details[open] input").fill("Abeilles é")
    user.button("Rename").click()
    expect(user.page.locator("#teams .bot").first).to_have_text("Abeilles é")
    expect(user.page.locator(".slip b")).to_have_text("Abeilles é")
    user.page.get_by_text("Rename, revoke or delete").first.click()
    user.button("Delete").click()
    expect(user.page.locator("#teams .bot")).to_have_text(["Bees"])
    expect(user.page.locator("#invitations")).to_be_hidden()


def test_a_team_pastes_its_link_and_drops_two_files(user, league, tokens):
    page = user.page
    seasons.set_deadline(league, DEADLINE)
    page.goto("/join")
    page.get_by_label("Link or token").fill(f"Your link: <{user.address}/join?team=ants#{tokens['ants']}>.")
    user.button("Sign in").click()
    expect(page.locator("#deadline")).to_contain_text("1 Jan 2100, 05:30 GMT+5:30")
    expect(page.locator("#quota")).to_contain_text("5:30 GMT+5:30, when the count starts again")
    files = {"main.py": "from helper import agent\n", "helper.py": scoring(1).decode()}
    dropped = page.evaluate_handle(
        """files => {
            const dropped = new DataTransfer();
            for (const [name, text] of Object.entries(files)) dropped.items.add(new File([text], name));
            return dropped;
        }""",
        files,
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    user.button("Submit bot").dblclick()
    expect(page.locator("h1 .chip")).to_have_text("active")
    expect(page.get_by_text("Sending it again")).to_have_count(0)
    (bot,) = entries.bots_of(league, 1)
    assert entries.load_entry(league, bot).files.keys() == files.keys()


def test_disqualifying_from_the_standings(user, league):
    enter(league, "Ants", scoring(9)), enter(league, "Bees", scoring(8))
    seasons.begin_closing(league)
    until(lambda: seasons.get_season(league).state == "closed")
    user.sign_in("organiser")
    user.page.get_by_role("link", name="Standings to grade").click()
    user.button("Disqualify").first.click()
    expect(user.page.locator(".corrections")).to_contain_text("Ants (bot) was disqualified")
    expect(user.page.locator("tbody tr").first).to_contain_text("Bees")
    user.page.set_viewport_size({"width": 360, "height": 700})
    for path in "/teams", "/organiser", "/organiser/integrity", "/rules":
        user.page.goto(path)
        assert user.page.evaluate("document.documentElement.scrollWidth") <= 360, path
