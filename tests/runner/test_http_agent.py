import socket
import subprocess
import sys
import threading
from itertools import pairwise

import pytest
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

import croprl_league as crl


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


@pytest.fixture(scope="module")
def kaggle_server(tmp_path_factory):
    """`kaggle-environments http-server`, started in a folder of its own."""
    folder = tmp_path_factory.mktemp("server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "kaggle_environments.main", "http-server", "--host=127.0.0.1", f"--port={port}"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert any("Running on" in line for line in server.stdout)
            threading.Thread(target=server.stdout.read, daemon=True).start()
            yield folder, f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.mark.parametrize(("file", "query"), [("main.py", ""), ("my bot.py", "/?agents[]=my%20bot.py")])
def test_kaggles_server_plays_like_the_file(arena, kaggle_server, file, query):
    folder, url = kaggle_server
    (path := folder / file).write_text("def agent(obs, config):\n    return obs.board[: config.columns].index(0)\n")
    remote, local = (arena.play(path, bot, game="connectx") for bot in (url + query, path))
    assert (remote.steps, remote.seats[1].score) == (local.steps, local.seats[1].score) == (19, -1)


def test_kaggles_server_plays_croprl_and_starts_each_game_afresh(arena, kaggle_server):
    folder, url = kaggle_server
    source = (
        "moves = iter([1, 2])\ndef agent(obs, config):\n    return next(moves, 0) if config.maxMonths == 2 else 99\n"
    )
    (path := folder / "farmer.py").write_text(source)
    for months in 1, 2, 2:
        remote, local = (arena.alone(bot, maxMonths=months) for bot in (f"{url}?agents[]=farmer.py", path))
        assert (remote.failure, remote.score, remote.illegal) == (None, local.score, local.illegal)


def test_a_file_that_kaggles_server_lacks_is_named(arena, kaggle_server):
    message = arena.alone(f"{kaggle_server[1]}?agents[]=absent.py").failure.message
    assert "Could not find : absent.py" in message and "?agents[]=" in message


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (Response("oops", 500), "HTTP 500"),
        (Response("", 302, {"Location": "/other"}), "HTTP 302"),
        (Response("<html>"), "not JSON"),
        (Response('{"action": "%s"}' % ("x" * 10**6)), "too large"),
        (Response('{"action": "BaseException::no luck"}'), "no luck"),
        (Response('{"error": "One agent must be provided."}'), "One agent"),
        (Response("[]"), "not JSON"),
    ],
)
def test_a_bad_answer_forfeits(arena, serve, response, message):
    application = Request.application(lambda request: request.get_data() and response)
    assert message in arena.alone(serve(application)).failure.message


def test_an_agent_that_is_not_listening_does_not_load(arena):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert "Can't reach it" in arena.probe(f"http://127.0.0.1:{reserved.getsockname()[1]}").error


def test_a_login_in_a_url_is_not_kept_in_the_run(serve, tmp_path):
    url = serve(Request.application(lambda request: Response('{"action": 0}'))).replace("//", "//me:hunter2@")
    crl.evaluate([url], players=1, episodes=1, config={"maxMonths": 1}, out=tmp_path)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]


@pytest.mark.parametrize("in_a_lab", [False, True])
def test_by_default_an_agent_gets_one_game_at_a_time(in_a_lab, serve, tmp_path):
    steps = []

    @Request.application
    def agent(request):
        steps.append(request.json["state"]["observation"]["step"])
        return Response('{"action": 0}')

    if in_a_lab:
        (lab := crl.Lab(tmp_path)).add([serve(agent), "starter"], players=2, config={"maxMonths": 12})
        lab.run(games=4)
    else:
        crl.evaluate([serve(agent)], players=1, episodes=4, config={"maxMonths": 12}, out=tmp_path)
    assert steps.count(0) == 4 and all(step in (0, before + 1) for before, step in pairwise(steps))
