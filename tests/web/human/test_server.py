import socket
from urllib.parse import urlsplit

import pytest

from croprl_league.errors import InputError
from croprl_league.web.human.server import Server, create_app

LOAN = {"step": 0, "action": "TAKE_LOAN"}


def test_a_move_is_played_once_however_often_it_is_sent(seated):
    person, match = seated()
    client = create_app(person, "secret").test_client()
    first, again = (client.post("/secret/move", json=LOAN | {"action": "FERTILIZE"}).json for _ in range(2))
    assert (match.seen(1).step, match.seen(1).cash_balance) == (1, 10_000 - 400)
    assert first["steps"] == again["steps"]
    assert not first["notice"] and "not played" in again["notice"]


def test_ending_the_month_waits_through_the_slots_that_a_rival_uses(seated):
    person, match = seated(dict.fromkeys(range(8), "FERTILIZE"))
    client = create_app(person, "secret").test_client()
    assert len(client.post("/secret/move", json={"step": 0, "action": "WAIT", "until": "month"}).json["steps"]) == 4
    assert (match.seen().months_elapsed, match.seen().slots_left) == (1, 4)


def test_a_bankrupt_person_is_taken_to_the_end(seated):
    person, match = seated({0: "TAKE_LOAN"}, initialCash=0)
    client = create_app(person, "secret").test_client()
    step = len(client.post("/secret/move", json={"step": 0, "action": "WAIT", "until": "month"}).json["steps"])
    assert client.post("/secret/move", json={"step": step, "action": "WAIT", "until": "month"}).json == {"over": True}
    assert match.seen().months_elapsed == 11
    assert "The last page" in client.get("/secret/").text


@pytest.mark.parametrize(
    ("path", "request_parts", "status"),
    [
        ("/move", {"json": LOAN}, 404),
        ("/sécret/move", {"json": LOAN}, 404),
        ("/secret/move", {"json": LOAN, "headers": {"Host": "rebound.example"}}, 403),
        ("/secret/move", {"json": LOAN, "headers": {"Origin": "http://localhost:8888"}}, 403),
        ("/secret/move", {"json": LOAN, "headers": {"Origin": "null"}}, 403),
        ("/secret/move", {"data": '{"step": 0, "action": "TAKE_LOAN"}', "content_type": "text/plain"}, 403),
        ("/secret/move", {"json": LOAN | {"step": -1}}, 400),
        ("/secret/move", {"data": b'{"step": 0, "action": "\xff"}', "content_type": "application/json"}, 400),
        ("/secret/move", {"data": "[" * 10_000, "content_type": "application/json"}, 400),
        ("/secret/move", {"json": LOAN | {"message": "a" * 20_000}}, 413),
    ],
)
def test_only_a_whole_move_from_the_games_own_page_is_played(seated, path, request_parts, status):
    person, match = seated()
    assert create_app(person, "secret").test_client().post(path, **request_parts).status_code == status
    assert match.seen().step == 0


def test_no_other_page_may_read_or_frame_the_game(seated):
    client = create_app(seated()[0], "secret").test_client()
    assert "frame-ancestors 'none'" in client.get("/secret/").headers["Content-Security-Policy"]
    assert client.get("/secret/", headers={"Host": "rebound.example"}).status_code == 403
    assert client.get("/").status_code == 404
    assert "Access-Control-Allow-Origin" not in client.options("/secret/move").headers


def test_it_listens_on_loopback_and_says_when_a_port_is_taken(seated):
    person, _ = seated()
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="another --port"):
        Server(person, taken.getsockname()[1])
    server = Server(person)
    assert urlsplit(server.address).hostname == server._server.socket.getsockname()[0] == "127.0.0.1"
    server.close()
