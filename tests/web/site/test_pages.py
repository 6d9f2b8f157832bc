"""Pages and the API, through Flask's test client."""

import re
import shutil

import pytest

from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import teams
from croprl_league.hosting.storage import creation
from croprl_league.hosting.storage.database import League
from croprl_league.web.site.app import create_app
from tests.commands import ROOT
from tests.leagues import enter, new_league, play, scoring

MARKUP = "<img src=x onerror=alert(1)>'\""


def crawl(client):
    """Every page that the organiser can reach by links."""
    waiting, pages = ["/", "/join"], {}
    while waiting:
        if (path := waiting.pop()) not in pages:
            reply = client.get(path, follow_redirects=True)
            assert reply.status_code == 200, path
            pages[path] = reply.text if reply.mimetype == "text/html" and "watch" not in path else ""
            waiting += [link.replace("&amp;", "&") for link in re.findall(r'(?:href|src)="(/[^"#]*)', pages[path])]
    return pages


def test_every_link_works_in_each_stage_and_names_stay_text(site, league):
    creation.change_settings(league, {"name": MARKUP, "requests_per_minute": 10**6, "final_games": 2})
    assert "No games yet" in crawl(site.organiser)["/"]
    enter(league, MARKUP, scoring(5), f"{MARKUP}.py")
    play(league, 3)
    pages = list(crawl(site.organiser).values())
    seasons.begin_closing(league)
    assert "final round is on" in site.visitor.get("/").text
    play(league)
    pages += crawl(site.organiser).values()
    assert "Final standings" in site.visitor.get("/").text
    assert not any("<img src=x" in page for page in pages)


def test_the_rules_of_each_game(site, tmp_path):
    rules = site.visitor.get("/rules").text
    assert set(re.findall(r'href="#([^"]+)"', rules)) <= set(re.findall(r'id="([^"]+)"', rules))
    assert "<table>" in rules
    assert "generated:" not in rules
    with new_league(tmp_path / "other", "kaggriculture") as other:
        assert "strawberry" in create_app(other.folder).test_client().get("/rules").text.lower()


def test_games_come_in_pages_and_a_bots_record_adds_up(site, league):
    bot = enter(league, "Ants", scoring(9))
    play(league, 0), play(league, 30)
    first = site.visitor.get("/api/v1/games?limit=20").json["games"]
    rest = site.visitor.get(f"/api/v1/games?before={first[-1]['id']}").json["games"]
    assert [game["id"] for game in first + rest] == list(range(31, 1, -1))  # game 1 was the validation
    own = site.visitor.get(f"/api/v1/games?bot={bot}").json["games"]
    profile = site.visitor.get(f"/api/v1/bots/{bot}").json
    assert profile["standing"]["games"] == len(profile["history"]) == len(own)
    assert sum(other["ahead"] for other in profile["opponents"]) == 3 * len(own)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        *[(f"/{kind}/{number}", 404) for kind in ("bots", "teams", "games") for number in (999, 10**30)],
        ("/?season=7", 404),
        ("/?page=²", 400),
        (f"/games?before={10**30}", 400),
        ("/?page=99", 200),
    ],
)
def test_bad_addresses(site, path, status):
    assert site.visitor.get(path).status_code == status


@pytest.mark.parametrize(
    "body", [b"", b"[", b'{"names": "Ants"}', b'{"names": ["Cats", "ANTS"]}', b"\xff", b"[" * 9999]
)
def test_a_bad_invitation_adds_nobody(site, body):
    reply = site.organiser.post("/api/v1/teams", data=body)
    assert (reply.status_code, list(reply.json)) == (400, ["error"])
    assert len(site.visitor.get("/api/v1/teams").json["teams"]) == 2


def test_the_organiser_runs_a_season_through_the_api(site, league, tmp_path):
    def call(method, path, body=None):
        reply = site.organiser.open(f"/api/v1/{path}", method=method, json=body)
        assert reply.status_code < 300, reply.json
        return reply.json

    assert call("PATCH", "settings", {"daily_quota": "9"})["daily_quota"] == 9
    assert call("PUT", "bots/1/disabled")["state"] == "disabled"
    assert 1 not in [row["id"] for row in call("GET", "standings")["standings"]]
    assert call("PUT", "teams/1/disabled")["disabled"]
    assert not call("DELETE", "teams/1/disabled")["disabled"]
    assert call("POST", "teams/2/token")["invitations"][0]["link"].startswith("http://localhost/join?team=bees#crl_")
    assert site.bees.get("/api/v1/me").status_code == 401
    assert call("PUT", "season/deadline", {"deadline": "2100-01-01T00:00:00.000Z"})["deadline"] == 4102444800
    assert not call("POST", "season/close")["takes_submissions"]
    play(league)
    assert call("POST", "seasons", {"variant": "duel"})["players"] == 2
    assert [season["state"] for season in call("GET", "league")["seasons"]] == ["closed", "open"]

    (tmp_path / "results.sqlite").write_bytes(site.organiser.get("/api/v1/backup").data)
    with League(tmp_path) as restored:
        assert restored.count_games("final1") == league.count_games("final1") > 0
    assert "made way for newer" in create_app(tmp_path).test_client().get("/games/1").text


def test_a_released_leagues_pages_and_replays_all_open(tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "released" / "0.1.0" / "league.zip", tmp_path)
    client = create_app(tmp_path).test_client()
    with League(tmp_path) as league:
        creation.change_settings(league, {"requests_per_minute": 10**6})
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {teams.issue_token(league, None)}"
    assert {"/teams?season=1", "/organiser/integrity?season=1", "/games/1/watch"} <= crawl(client).keys()
    assert client.put("/api/v1/seasons/1/disqualified/1").json["season"]["disqualified"]


def test_a_pause_shows_everywhere(league):
    client = create_app(league.folder, lambda: "Play is paused: the disk is full.").test_client()
    assert all("the disk is full" in client.get(path).text for path in ("/", "/rules", "/api/v1/league"))


def test_every_route_of_the_api_is_documented(site):
    manual = (ROOT / "docs" / "league-api.md").read_text("utf-8")
    paths = re.findall(r"<dt><code>[A-Za-z ]+ /api/v1(\S+)</code>", site.visitor.get("/api").text)
    assert len(paths) > 15
    assert [path for path in paths if f" {path}`" not in manual] == []
