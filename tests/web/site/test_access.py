"""Who may see and do what."""

import gzip
import io
import re

import pytest

from croprl_league.hosting.entrants import teams
from croprl_league.hosting.storage import creation
from tests.leagues import CRASH, MadeUp, enter, play, scoring, tables


def upload(client, path="/api/v1/submissions", content=None, headers=None, **fields):
    return client.post(path, data={"file": (io.BytesIO(content or scoring(1)), "bot.py"), **fields}, headers=headers)


def writes(app):
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"GET", "HEAD", "OPTIONS"}:
            yield rule, method, re.sub(r"<.*?>", "1", rule.rule)


def test_every_write_needs_a_token_and_the_organisers_need_theirs(site):
    for rule, method, path in writes(site.app):
        assert site.visitor.open(path, method=method).status_code == (303 if path == "/leave" else 401), path
        if rule.endpoint.startswith("management."):
            assert site.ants.open(path, method=method).status_code == 403, path
    for path in "/organiser", "/organiser/integrity", "/api/v1/integrity", "/api/v1/backup":
        assert [client.get(path).status_code for client in (site.visitor, site.ants, site.organiser)] == [401, 403, 200]


def test_source_logs_and_errors_are_for_their_team_and_the_organiser(site, league):
    failed, bot = enter(league, "Ants", CRASH), enter(league, "Ants", scoring(1))
    play(league, 20, MadeUp()), play(league, 40, MadeUp(broken=["Ants/bot v2"]))
    game, seat = league.db.execute("SELECT game, seat FROM seats WHERE bot = ? AND score IS NULL", (bot,)).fetchall()[0]
    private = [f"/api/v1/bots/{bot}/source", f"/api/v1/games/{game}/logs/{seat}", "/games/1", "/games/1/watch"]
    public = [f"/bots/{failed}", "/teams/1", f"/games/{game}"]
    public += [f"/api/v1{path}" for path in public] + [f"/api/v1/games/{game}/replay", f"/games/{game}/watch"]
    for name, allowed in ("ants", True), ("organiser", True), ("bees", False), ("visitor", False):
        client = getattr(site, name)
        for path in private:
            assert client.get(path).status_code in ((200,) if allowed else (401, 403)), (name, path)
        for path in public:
            reply = client.get(path)
            body = gzip.decompress(reply.data) if path.endswith("replay") else reply.data
            assert (reply.status_code, b"my secret plan" in body) == (200, allowed), (name, path)
    assert site.ants.get(private[0]).data == scoring(1)
    assert site.visitor.get("/api/v1/bots/1/source").status_code == 200  # a house player's


def test_forms_are_safe_from_other_sites(site, tokens):
    browser, elsewhere = site.visitor, {"Origin": "http://localhost:9"}
    assert browser.post("/join", data={"token": tokens["ants"]}, headers=elsewhere).status_code == 403
    cookie = browser.post("/join", data={"token": f" {tokens['ants']}\n"}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    key = re.search(r'data-form-key="(\w+)"', browser.get("/submit").text)[1]
    for path in "/submit", "/api/v1/submissions":
        assert upload(browser, path).status_code == 403
        assert upload(browser, path, form_key="é").status_code == 403
        for headers in elsewhere, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}:
            assert upload(browser, path, headers=headers, form_key=key).status_code == 403
    assert upload(browser, "/submit", headers={"Origin": "http://localhost"}, form_key=key).status_code == 303
    assert browser.post("/leave", data={"form_key": key}).status_code == 303
    assert browser.get("/api/v1/me").status_code == 401


def test_revoking_ends_both_the_token_and_its_browser_session(site, league, tokens):
    site.visitor.post("/join", data={"token": tokens["ants"]})
    assert site.visitor.get("/api/v1/me").json["team"]["name"] == "Ants"
    teams.revoke_token(league, 1)
    assert upload(site.ants).status_code == site.visitor.get("/api/v1/me").status_code == 401
    assert site.visitor.get("/").status_code == 200


def test_rate_limits_are_by_token_or_else_by_address(site, league, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 2e9)
    creation.change_settings(league, {"requests_per_minute": 60})
    replies = [site.visitor.get("/api/v1/teams") for _ in range(61)]
    assert [reply.status_code for reply in replies] == [200] * 60 + [429]
    assert replies[-1].headers["Retry-After"] == "60"
    assert [upload(site.ants).status_code for _ in range(4)] == [201, 200, 200, 429]
    assert upload(site.bees).status_code == 201
    guesses = [site.visitor.post("/join", data={"token": "x"}, environ_base={"REMOTE_ADDR": "::1"}) for _ in range(4)]
    assert [reply.status_code for reply in guesses] == [401, 401, 401, 429]


@pytest.mark.parametrize("excess", [1, 200_000])
def test_an_oversized_upload_is_refused(site, league, excess):
    creation.change_settings(league, {"upload_mb": 1})
    reply = upload(site.ants, content=b"#" * (2**20 + excess))
    assert (reply.status_code, reply.json) == (413, {"error": "The upload is over 1 MB, this league's limit."})


def test_a_replay_is_sandboxed_and_other_pages_run_no_inline_script(site, league):
    play(league, 1)
    assert len(tables(league)) == 1
    policy = site.visitor.get("/games/1/watch").headers["Content-Security-Policy"]
    assert policy.startswith("sandbox allow-scripts; default-src 'none'")
    assert "unsafe" not in site.visitor.get("/games/1").headers["Content-Security-Policy"]
    assert site.visitor.get("/games/2/watch").status_code == 404
