"""The example bot, against a local stand-in for a chat completions server."""

import asyncio
import gzip
import threading
import time
from email.utils import formatdate

import numpy as np
import pytest

import croprl_league as crl
from croprl_league.notes import outbox
from tests.chat_server import Raw, chat_server, completion
from tests.commands import invoke
from tests.rl.support import EXAMPLES, bot_arguments, game_at, load_agent

pytest.importorskip("openai")

from croprl_league.rl.language.bot import LanguageBot

BOT = EXAMPLES / "llm_bot.py"
SOON = {"retry-after-ms": "1"}  # spares a test the client's own pauses
CUT_OFF = "With these rates it would be a bad idea to take a loan because"


@pytest.fixture
def server(monkeypatch):
    with chat_server() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        yield server


def move(bot=None, step=0, seconds=60):
    """The action and the fallback's reason."""
    obs, config = bot_arguments(game_at(step), 0)
    obs["remainingOverageTime"], config["actTimeout"] = 0, seconds
    return (bot or load_agent(BOT))(obs, config), outbox["move"]["fallback"]


def test_it_plays_with_its_settings_and_memory_and_leaves_a_transcript(server, tmp_path):
    first = completion("Winter suits it.\nACTION: PLANT_WHEAT", reasoning_content="Is key-for-tests a crop?")
    server.replies = [first, "ACTION: POST_MESSAGE\nMESSAGE: Wheat is taken", "wait"]
    tuned = f"{BOT}@TEMPERATURE=0.2,MAX_TOKENS=99,MODEL=other,EXTRA={{'top_k': 40}}"
    replay = crl.play([tuned, "starter"], config={"maxMonths": 2}, seed=1, trust="llm_bot", out=tmp_path / "game")
    path, headers, body, _ = server.requests[-1]
    assert (path, headers["authorization"]) == ("/v1/chat/completions", "Bearer key-for-tests")
    _, turn = body.pop("messages")
    assert body == {"model": "other", "temperature": 0.2, "max_completion_tokens": 99, "top_k": 40}
    assert 'Month 1: you played PLANT_WHEAT, POST_MESSAGE "Wheat is taken"' in turn["content"]
    assert replay.observation(2, 1).forum[0].text == "Wheat is taken"
    note = replay.note(0, 0)
    assert note.messages[:2] == server.requests[0].body["messages"]
    assert note.messages[2] == {"role": "assistant", "content": "Winter suits it.\nACTION: PLANT_WHEAT"}
    assert (note.text, note.prompt_tokens, note.completion_tokens, note.fallback) == ("Is [key] a crop?", 900, 20, "")


def test_a_permanent_429_is_counted_and_then_forfeits_and_the_key_is_in_no_file(server, tmp_path):
    server.replies = [Raw(429, {"error": {"message": "No quota for key-for-tests"}}, SOON)]
    options = {"players": 1, "episodes": 1, "workers": 1, "out": tmp_path / "run", "no_sandbox": True}
    run = crl.evaluate({"model": LanguageBot()}, **options)
    assert run.standings.loc[0, ["fallbacks", "failures"]].tolist() == [5, 1]
    assert "no reply for 5 steps in a row (rate limited" in run.games.errors[0][0]
    assert "No quota for [key]" in run.games.errors[0][0]
    for path in filter(lambda path: path.is_file(), run.folder.rglob("*")):
        assert b"key-for-tests" not in (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())


@pytest.mark.parametrize("header", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_retry_after_is_honoured(server, header):
    server.replies = [lambda _: Raw(429, "", {"Retry-After": header()}), "ACTION: 3"]
    assert move() == ({"action_id": 3}, "")
    assert server.requests[1].time - server.requests[0].time >= 0.9


@pytest.mark.parametrize("pause", ["100", "200", "86400"])
def test_a_retry_after_beyond_the_step_is_a_fallback_and_holds_for_the_next_steps(server, pause):
    server.replies, bot = [Raw(429, "", {"Retry-After": pause}), "ACTION: 3"], LanguageBot()
    assert [move(bot, 0, seconds=2), move(bot, 1, seconds=0.2)] == [(0, "rate limited")] * 2
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (Raw(500, "", SOON), "server error 500"),
        (Raw(529, "", SOON), "server error 529"),
        (lambda handler: None, "no connection"),
        (Raw(200, {"choices": []}), "empty answer"),
        (Raw(200, {"choices": None, "error": {"message": "Overloaded"}}), "empty answer"),
        (Raw(200, {"choices": [{"message": None}]}), "empty answer"),
        (Raw(200, "<html>"), "empty answer"),
        (completion(CUT_OFF, "length"), "reply cut off: length"),
        (completion("ACTION: TAKE_LOAN", "length"), "reply cut off: length"),
        (completion("ACTION: TAKE_LOAN", "content_filter"), "reply cut off: content_filter"),
        (completion("<think>ACTION: TAKE_LOAN"), "reply cut off: still thinking"),
        (completion(CUT_OFF, None), "no action in the reply"),
        (completion(None), "no action in the reply"),
        ("ACTION: HARVEST_SELL", "illegal action"),
    ],
)
def test_a_fault_costs_nothing_once_and_a_counted_wait_if_it_lasts(server, fault, reason):
    bot = LanguageBot(attempts=2, retries=1)
    server.replies = [fault, "ACTION: 3"]
    assert move(bot) == ({"action_id": 3}, "")
    server.replies = [fault]
    assert move(bot) == (0, reason)
    assert len(server.requests) == 4


def test_it_says_what_was_wrong_and_counts_every_reply(server):
    server.replies = ["ACTION: HARVEST_SELL", completion([{"type": "text", "text": "ACTION: 3"}])]
    assert move() == ({"action_id": 3}, "")
    assert server.requests[1].body["messages"][-1]["content"].startswith("HARVEST_SELL is not legal now.")
    assert (len(outbox["move"]["messages"]), outbox["move"]["prompt_tokens"]) == (5, 1800)


def test_it_waits_rather_than_run_out_of_time_even_if_the_server_keeps_the_line_alive(server):
    def trickle(handler):
        handler.send(200, "", None)
        for _ in range(600):
            handler.wfile.write(b" ")
            time.sleep(0.05)

    server.replies = [trickle]
    assert move(seconds=0.5) == (0, "out of time")


@pytest.mark.parametrize("status", [401, 404, 307])
def test_a_wrong_key_or_address_stops_it(server, status):
    server.replies = [Raw(status, "key-for-tests is wrong", {"Location": "/elsewhere"})]
    with pytest.raises(crl.InputError, match=rf"answered {status}.*\[key\] is wrong"):
        move()
    assert len(server.requests) == 1


def test_it_has_no_default_server_and_sends_nothing_that_is_meant_for_another(server, monkeypatch):
    server.replies = ["wait"]
    monkeypatch.setenv("OPENAI_BASE_URL", server.variables["CROPRL_LLM_URL"])
    for name in "API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID":
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private\nAuthorization: private")
    monkeypatch.delenv("CROPRL_LLM_KEY")
    move()
    assert "private" not in str(server.requests)
    for url in "", "localhost:8080/v1", "http://localhost:port/v1", "http://":
        monkeypatch.setenv("CROPRL_LLM_URL", url)
        with pytest.raises(crl.InputError, match="Set CROPRL_LLM_URL"):
            load_agent(BOT)


def test_it_plays_under_env_run_in_a_notebooks_event_loop(server):
    async def cell():
        return crl.make(configuration={"maxMonths": 1}).run([str(BOT)])

    server.replies = ["ACTION: PLANT_WHEAT", "wait"]
    assert asyncio.run(cell())[1][0].action == {"action_id": 2}


def test_waiting_games_overlap_and_so_do_the_seats_of_one_game(server, tmp_path, monkeypatch):
    together = threading.Barrier(6, timeout=60)

    def answer(handler):
        if "Month 2 of" in handler.body["messages"][1]["content"]:  # in its first step, each seat loads alone
            together.wait()
        return "wait"

    server.replies = [answer]
    monkeypatch.setattr("croprl_league.league.executors.local.available_cores", lambda: 1)
    monkeypatch.setattr("croprl_league.league.executors.local._cores", lambda count: [None] * count)
    options = "--variant", "text", "--players", 2, "--config", '{"maxMonths": 2}', "--trust", "llm_bot"
    invoke("eval", BOT, *options, "--episodes", 3, "--workers", 3, "--out", tmp_path / "run")
    standing = crl.open_run(tmp_path / "run").standings.iloc[0]
    assert (standing.games, standing.fallbacks, standing.prompt_tokens) == (3, 0, 12 * 900)
    assert not together.broken


def test_its_counts_are_whole_numbers_of_any_kind(server):
    LanguageBot(memory_months=np.int64(0), retries=0)
    for name, count in ("attempts", 0), ("attempts", True), ("retries", 1.5), ("memory_months", -1):
        with pytest.raises(crl.InputError, match=f"{name} is {count}, but must be a whole number"):
            LanguageBot(**{name: count})
