"""A real server on loopback, with clients that are many, slow or late."""

import http.client
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from random import Random

import pytest
import requests
from urllib3 import encode_multipart_formdata

from croprl_league.hosting.competition import seasons
from croprl_league.hosting.entrants import submissions, teams
from croprl_league.web.site import context
from croprl_league.web.site.serving import asgi
from tests.leagues import live_site, scoring, until, zipped


@pytest.fixture
def port(league):
    with live_site(league) as server:
        yield server.port


def begin_post(port, length, token=None, path="/api/v1/submissions", kind="multipart/form-data; boundary=x"):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=100)
    headers = {"Content-Length": str(length), "Content-Type": kind}
    connection.request("POST", path, headers=headers | ({"Authorization": f"Bearer {token}"} if token else {}))
    return connection


def is_served(port):
    return requests.get(f"http://127.0.0.1:{port}/api/v1/standings", timeout=20).ok


@pytest.mark.parametrize(
    ("path", "token", "status"),
    [("/api/v1/submissions", None, 401), ("/submit", "crl_0", 401), ("/join", None, 413), ("/nowhere", None, 404)],
)
def test_a_strangers_body_is_refused_at_its_headers(port, path, token, status):
    with closing(begin_post(port, 100 * 2**20, token, path)) as connection:
        assert connection.getresponse().status == status


def test_a_client_that_sends_it_all_anyway_still_reads_why(port):
    reply = requests.post(f"http://127.0.0.1:{port}/api/v1/submissions", files={"file": bytes(20 * 2**20)}, timeout=100)
    assert "needs a token" in reply.json()["error"]


def test_idle_connections_and_unfinished_forms_keep_nobody_out(port):
    with ExitStack() as held:
        for _ in range(520):
            held.enter_context(socket.create_connection(("127.0.0.1", port)))
        for _ in range(40):
            held.enter_context(closing(begin_post(port, 1000, path="/join")))
        assert is_served(port)


@pytest.mark.parametrize(
    "sent", [b"", b"GET / HTTP/1.1\r\nHos", b"POST /join HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n"]
)
def test_a_silent_connection_is_closed(port, monkeypatch, sent):
    monkeypatch.setattr(asgi, "IDLE_SECONDS", 0.1)
    with socket.create_connection(("127.0.0.1", port), timeout=20) as connection, connection.makefile("rb") as reply:
        connection.sendall(sent)
        assert reply.read()[:12] in (b"", b"HTTP/1.1 401")


def test_one_teams_uploads_leave_room_for_the_others(port, tokens):
    with ExitStack() as held:
        for _ in range(3):
            held.enter_context(closing(begin_post(port, 2**20, tokens["ants"])))

        def send(team):
            url, token = f"http://127.0.0.1:{port}/api/v1/submissions", {"Authorization": f"Bearer {tokens[team]}"}
            return requests.post(url, files={"file": ("bot.py", scoring(1))}, headers=token, timeout=100).status_code

        time.sleep(0.5)
        until(lambda: send("ants") == 429)
        assert send("bees") == 201
        assert is_served(port)
    until(lambda: send("ants") < 300)


def test_an_upload_may_come_in_chunks(port, tokens):
    body, kind = encode_multipart_formdata({"file": ("bot.py", scoring(1))})
    headers = {"Authorization": f"Bearer {tokens['ants']}", "Content-Type": kind}
    reply = requests.post(f"http://127.0.0.1:{port}/api/v1/submissions", iter([body]), headers=headers, timeout=100)
    assert reply.status_code == 201


def test_the_deadline_goes_by_an_uploads_last_byte_however_long_the_queue(port, league, monkeypatch):
    unpack = submissions.bot_from_bytes

    def after_the_deadline(*upload):
        until(lambda: deadline and time.time() > deadline + 0.5)
        return unpack(*upload)

    deadline, arrived = None, []
    monkeypatch.setattr(submissions, "bot_from_bytes", after_the_deadline)
    monkeypatch.setattr(
        "croprl_league.web.site.context.sent_at", lambda real=context.sent_at: arrived.append(1) or real()
    )
    content = zipped({"main.py": scoring(1), "weights": Random(0).randbytes(2 * 2**20)})
    body, kind = encode_multipart_formdata({"file": ("bot.zip", content)})
    tokens = [teams.issue_token(league, teams.add_team(league, f"Team {number}")) for number in range(41)]
    late, *in_time = [begin_post(port, len(body), token, kind=kind) for token in tokens]
    late.send(body[:-10])
    with ThreadPoolExecutor(40) as pool:
        list(pool.map(lambda connection: connection.send(body), in_time))
    until(lambda: len(arrived) == 40)
    seasons.set_deadline(league, deadline := time.time())
    assert [connection.getresponse().status for connection in in_time] == [201] * 40
    late.send(body[-10:])
    assert late.getresponse().status == 403
    until(lambda: seasons.get_season(league).state in ("final", "closed"))
    assert league.value("SELECT count(*) FROM entries WHERE team NOT NULL AND state = 'active'") == 40
