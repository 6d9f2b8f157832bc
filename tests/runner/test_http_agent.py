import socket
import threading

import pytest
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response


@pytest.fixture
def serve():
    servers = []

    def start(application):
        servers.append(make_server("127.0.0.1", 0, application))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].port}"

    yield start
    for server in servers:
        server.shutdown()


def test_kaggles_own_server_plays_like_the_file(arena, serve):
    from flask import Flask, request
    from kaggle_environments import main

    path = arena.write(
        "def agent(obs, config):\n    return next(c for c in range(config.columns) if not obs.board[c])\n"
    )
    application = Flask("agent")

    @application.post("/")
    def act():
        arguments = main.parse_args(request.get_json() | {"agents": [str(path)]})
        return main.action_handler(arguments)

    remote, local = (arena.play(bot, path, game="connectx") for bot in (serve(application), path))
    assert (remote.steps, remote.seats[0].score) == (local.steps, local.seats[0].score) == (19, 1)


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (Response("oops", 500), "HTTP 500"),
        (Response("", 302, {"Location": "/other"}), "HTTP 302"),
        (Response("<html>"), "not JSON"),
        (Response('{"action": "%s"}' % ("x" * 10**6)), "too large"),
        (Response('{"action": "BaseException::no luck"}'), "no luck"),
    ],
)
def test_a_bad_answer_forfeits(arena, serve, response, message):
    application = Request.application(lambda request: request.get_data() and response)
    assert message in arena.alone(serve(application)).failure.message


def test_an_agent_that_is_not_listening_does_not_load(arena):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert "Can't reach it" in arena.probe(f"http://127.0.0.1:{reserved.getsockname()[1]}").error
