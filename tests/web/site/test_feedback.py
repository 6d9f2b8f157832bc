"""The site says what happened."""

import html
import io
import json
import re
import subprocess
import sys
import zipfile

import pytest

from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import entries, teams
from croprl_league.hosting.records.exports import league_tables
from croprl_league.hosting.storage import creation
from croprl_league.league.executors.local import LocalExecutor
from croprl_league.web.site.app import create_app
from tests.leagues import CRASH, MadeUp, close, enter, needs_confinement, new_league, play, scoring, states, zipped


def text(reply):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", reply.text)).split())


def send(client, *files, path="/api/v1/submissions"):
    return client.post(path, data={"file": [(io.BytesIO(content), name) for name, content in files]})


@needs_confinement
def test_real_bots_that_cannot_play_fail_with_the_cause(tmp_path):
    sources = {
        "works": "def agent(obs):\n    return 7 if obs.step < 3 else 0\n",
        "helper": "def agent(obs):\n    return 0\n\ndef helper(obs):\n    return 'north'\n",
        "nothing": "def agent(obs):\n    pass\n",
        "late": "def agent(obs):\n    return 0 // (obs.step - 2)\n",
        "syntax": "def agent(obs:\n",
        "imports": "import nowhere_to_be_found\n",
    }
    with new_league(tmp_path, configuration={"maxMonths": 3}, active_bots=1, daily_quota=9) as league:
        bots = {name: enter(league, "Ants", source.encode(), f"{name}.py") for name, source in sources.items()}
        play(league, 0, LocalExecutor(1))
        assert dict(zip(bots, states(league, *bots.values()), strict=True)) == dict.fromkeys(bots, "failed") | {
            "works": "active"
        }
        client = create_app(tmp_path).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {teams.issue_token(league, 1)}"
    pages = {name: text(client.get(f"/bots/{bot}")) for name, bot in bots.items()}
    assert "3 illegal actions in its last 1 game: no crop (3)" in pages["works"]
    assert re.search("never made a legal move in 12 steps.*'helper' is defined below 'agent'", pages["helper"])
    assert "never made a legal move in 12 steps. Could not read the action None" in pages["nothing"]
    assert "At step 2: late.py line 2" in pages["late"]
    game = client.get(f"/api/v1/bots/{bots['late']}").json["validation"]["game"]
    assert "forfeited at step 2." in text(client.get(f"/games/{game}"))
    assert "SyntaxError" in pages["syntax"]
    assert not re.search(r'File "[/<]|croprl_league|Install it|a folder', pages["syntax"] + pages["imports"])


def test_files_sent_together_are_one_bot(site, league):
    files = ("helper.py", scoring(1)), ("main.py", b"from helper import agent\n")
    bot = send(site.ants, *files).json["id"]
    assert entries.load_entry(league, bot).files == dict(files)
    assert not send(site.ants, *reversed(files)).json["changed"]
    assert "none is main.py" in send(site.ants, files[0], ("bot.py", b"1")).json["error"]
    assert "same name" in send(site.ants, files[1], files[1]).json["error"]


def test_a_form_sent_twice_submits_once_and_says_no_more(site, league):
    first, second = (send(site.ants, ("bot.py", scoring(1)), path="/submit") for _ in range(2))
    assert first.location == second.location
    assert "4 of 5 submissions left" in text(site.ants.get("/submit"))
    league.db.execute("UPDATE submissions SET submitted_at = submitted_at - 100")
    again = send(site.ants, ("bot.py", scoring(1)), path="/submit")
    assert "Sending it again changed nothing" in site.ants.get(again.location).text
    assert site.visitor.post("/leave").status_code == 303


def test_archives_that_unpack_for_nothing_use_up_the_quota(site, monkeypatch):
    monkeypatch.setattr("croprl_league.hosting.entrants.quota.MEGABYTE", 1000)
    replies = [send(site.ants, ("big.zip", zipped({f"{number}.bin": bytes(249_000)}))) for number in range(12)]
    assert [reply.status_code for reply in replies] == [400] * 7 + [429] * 5  # two are free
    assert site.ants.get("/api/v1/me").json["team"]["submissions_left"] == 0
    assert send(site.bees, ("bot.py", scoring(1))).status_code == 201


def test_a_team_sees_its_place_in_the_queue(site, league):
    bots = [enter(league, team, scoring(score)) for team, score in (("Ants", 1), ("Ants", 2), ("Bees", 1))]
    assert [site.visitor.get(f"/api/v1/bots/{bot}").json["queue_place"] for bot in bots] == [1, 3, 2]
    assert "it is 2nd in the queue" in site.bees.get(f"/bots/{bots[2]}").text
    assert "It is next in the queue" in site.ants.get("/submit").text


def test_a_retired_bot_keeps_its_row_and_its_rating_as_stronger_bots_come(site, league):
    creation.change_settings(league, {"active_bots": 1, "settle_games": 100})
    old = enter(league, "Ants", b"def agent(obs):\n    return 0\n")  # as good as the house players
    play(league)
    before = site.visitor.get(f"/api/v1/bots/{old}").json["standing"]["rating"]
    new, *_ = [enter(league, team, scoring(9 + at)) for at, team in enumerate(("Ants", "Bees", "Cats", "Dogs", "Eels"))]
    play(league, 0), play(league)
    profile = site.visitor.get(f"/api/v1/bots/{old}").json
    (row,) = [row for row in site.visitor.get("/api/v1/standings?retired=1").json["standings"] if row["id"] == old]
    assert profile["standing"] == row
    assert profile["history"][-1]["rating"] == row["rating"] == pytest.approx(before, abs=30)
    assert f"{row['rating']:.0f}" in text(site.visitor.get("/teams/1"))
    assert "This upload retired bot v1." in text(site.ants.get(f"/bots/{new}"))
    close(league)
    assert "from the ladder only" in site.visitor.get(f"/bots/{old}").text


def test_links_from_an_old_season_keep_to_it(site, league):
    creation.change_settings(league, {"final_games": 2, "requests_per_minute": 10**6})
    enter(league, "Ants", scoring(9))
    play(league, 2), close(league)
    last = league.value("SELECT max(id) FROM games")
    seasons.open_season(league, seasons.Proposal())
    play(league, 30)
    waiting, seen = ["/?season=1", "/teams?season=1"], set()
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            main = site.visitor.get(path).text.partition("<main")[2].partition("</main>")[0]
            assert "This is <b>Season 1</b>, which is over" in main, path
            links = map(html.unescape, re.findall(r'href="(/(?:bots|teams|games)[^"]*)', main))
            waiting += [link for link in links if "season=2" not in link and "watch" not in link]
    games = {int(path.removeprefix("/games/")) for path in seen if path.startswith("/games/")}
    assert games == set(range(2, last + 1))


def test_a_bots_games_can_be_filtered_to_losses(site, league):
    bot = enter(league, "Ants", b"def agent(obs):\n    return 0\n")
    play(league, 30), play(league, 10, MadeUp(broken=["Ants/bot v1"]))
    games, lost = (site.visitor.get(f"/api/v1/games?bot={bot}{more}").json["games"] for more in ("", "&lost=1"))
    beaten = [game for game in games if any(seat["id"] == bot and seat["place"] > 1 for seat in game["seats"])]
    assert lost == beaten != games
    assert f"Game {lost[0]['id']}" in site.visitor.get(f"/games?bot={bot}&lost=1").text
    assert site.visitor.get("/games?lost=1").status_code == 400


@pytest.mark.parametrize(
    ("method", "path", "body", "shown", "what"),
    [
        ("PATCH", "settings", {"daily_quota": 7}, {"daily_quota": "4"}, "each day"),
        ("PUT", "season/deadline", {"deadline": None}, {"deadline": "4102444800.0"}, "The deadline"),
        ("POST", "season/close", {}, {"season": "0 open"}, "The season"),
        ("POST", "teams/1/token", {}, {"link": "None"}, "link"),
        ("DELETE", "teams/1", {}, {"team": "Wasps"}, "name"),
    ],
)
def test_a_form_from_a_stale_page_does_nothing(site, league, method, path, body, shown, what):
    before = list(league.db.iterdump())
    reply = site.organiser.open(f"/api/v1/{path}", method=method, json=body, headers={"X-Shown": json.dumps(shown)})
    assert (reply.status_code, what in reply.json["error"]) == (409, True)
    assert list(league.db.iterdump()) == before


def test_errors_are_in_plain_words(site):
    error = site.organiser.patch("/api/v1/settings", json={"active_bots": "0"}).json["error"]
    assert error == "“How many of a team's newest bots play” (active_bots) must be a whole number from 1 to 100."
    assert "There is no page at this address" in site.visitor.get("/nowhere").text


def test_a_failure_shows_its_step_to_all_and_its_error_to_its_team(site, league):
    enter(league, "Ants", CRASH)
    play(league, 0)
    assert site.ants.get("/api/v1/games/1").json["seats"][0]["failed_at_step"] == 1


def test_the_rules_page_gets_a_team_started(site, tmp_path):
    reply = site.visitor.get("/rules")
    page = text(reply)
    assert re.search(r"1 s a step.*Memory2,048 MB.*numpy \d", page)
    assert page.index("Download the starter bot") < page.index("grow the crop that pays best") < page.index("baseline")
    assert "customClimate" not in page.partition("Getting started")[0] + site.visitor.get("/api/v1/league").text

    name = re.search(r"pip install http://localhost/(\S+\.whl)", page)[1]
    with zipfile.ZipFile(io.BytesIO(site.visitor.get(f"/{name}").data)) as wheel:
        wheel.extractall(tmp_path)
    code = "from croprl_league.games import load_game; from croprl_league import paths; g = load_game('croprl'); "
    code += "print(paths.BUNDLED, 'starter' in g.bundled_bots(), 'glut' in g.climates, len(g.rulebook()) > 999)"
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert said.strip() == f"{tmp_path.resolve() / 'croprl_league' / 'bundled'} True True True"


class FallingBack(MadeUp):
    def _seat(self, bot, chance):
        seat = super()._seat(bot, chance)
        seat.fallbacks = {"<my secret plan> failed": 2} if bot.name.startswith("Ants") else {}
        return seat


def test_a_bots_fallbacks_are_counted_for_its_team_and_the_organiser_alone(site, league):
    bot = enter(league, "Ants", scoring(1))
    play(league, 0, FallingBack())
    for client in site.ants, site.organiser:
        assert "last 1 game it played 2 fallbacks: <my secret plan> failed (2)" in text(client.get(f"/bots/{bot}"))
    for client in site.bees, site.visitor:
        assert not re.search(
            "fallback|secret", client.get(f"/bots/{bot}").text + client.get(f"/api/v1/bots/{bot}").text
        )
    play(league, 10, FallingBack())
    counts = {(row["team"], row["fallbacks"]) for row in league_tables(league)["games"]}
    assert counts == {("Ants", 2), ("House", 0)}
