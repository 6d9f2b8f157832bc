"""The example bot, against a local stand-in for a chat completions server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.error import HTTPError

import gymnasium
import pytest

import croprl_league.rl  # noqa: F401
from tests.rl.support import EXAMPLES, bot_arguments, game_at, load_agent

BOT = EXAMPLES / "llm_bot.py"


class Chat(BaseHTTPRequestHandler):
    """Gives the server's `replies` in turn: a text, an HTTP status, or an event to wait for."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        reply = self.server.replies.pop(0)
        if isinstance(reply, threading.Event):
            reply.wait(60)
        elif isinstance(reply, int):
            self.send_error(reply)
        else:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"role": "assistant", "content": reply}}]}).encode())


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("CROPRL_LLM_URL", f"http://127.0.0.1:{server.server_port}/v1/")
        monkeypatch.setenv("CROPRL_LLM_MODEL", "tiny")
        monkeypatch.setenv("CROPRL_LLM_KEY", "not-a-secret")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def first_action():
    return load_agent(BOT)(*bot_arguments(game_at(0), 0))


def test_it_plays_a_game_as_an_unconfined_process(server):
    server.replies = ["Winter suits it.\nACTION: PLANT_WHEAT", "ACTION: POST_MESSAGE\nMESSAGE: Wheat is taken", "wait"]
    options = {"configuration": {"maxMonths": 1}, "render_mode": "ansi", "sandbox": False}
    with gymnasium.make("CropRL-v0", opponents=[BOT], **options) as env:
        env.reset(seed=0)
        env.step(0)
        env.step(0)
        assert "Player 1: WHEAT" in env.render()
        assert "Player 1, month 1: Wheat is taken" in env.render()
        assert env.step(0)[2]
    path, authorization, body = server.requests[1]
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", "Bearer not-a-secret", "tiny")
    assert "Field: WHEAT" in body["messages"][1]["content"]


def test_it_tries_again_after_a_busy_server_or_an_illegal_choice(server):
    server.replies = [429, "ACTION: HARVEST_SELL", "ACTION: 3"]
    assert first_action() == {"action_id": 3}
    assert "no legal action" in server.requests[2][2]["messages"][-1]["content"]


def test_it_waits_when_the_model_stays_muddled(server):
    server.replies = ["Hm", None, "?"]
    assert first_action() == 0


def test_it_waits_rather_than_run_out_of_time(server):
    server.replies = [release := threading.Event()]
    obs, config = bot_arguments(game_at(0, {"actTimeout": 0.2}), 0)
    obs.remainingOverageTime = 0
    assert load_agent(BOT)(obs, config) == 0
    release.set()


def test_a_wrong_key_stops_it(server):
    server.replies = [401]
    with pytest.raises(HTTPError, match="401"):
        first_action()


def test_it_has_no_default_endpoint(monkeypatch):
    monkeypatch.delenv("CROPRL_LLM_URL", raising=False)
    with pytest.raises(RuntimeError, match="Set CROPRL_LLM_URL"):
        load_agent(BOT)
