"""A real server on a local port, and OpenEnv's real clients."""

import asyncio
import socket
import threading

import pytest

pytest.importorskip("openenv")

import httpx
import uvicorn
from openenv.core.generic_client import GenericEnvClient

import croprl_league
from croprl_league.rl.openenv import CropAction, CropRLClient
from croprl_league.rl.openenv.__main__ import main
from croprl_league.rl.openenv.server import create_app
from tests.commands import invoke

SETTINGS = {"episodeSteps": 25, "marketClimate": "random"}


@pytest.fixture(scope="module")
def url():
    server = uvicorn.Server(uvicorn.Config(create_app(["starter"], SETTINGS), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


def test_rewards_equal_kaggles(url):
    script = [2, 0, 4, 0, 0, 99, 7]
    reference = croprl_league.make(configuration=SETTINGS | {"seed": 7})
    reference.run([lambda obs: script[obs.step % 7], "starter"])
    with CropRLClient(base_url=url).sync() as client:
        first = client.reset(seed=7).observation
        results = [client.step(CropAction(action_id=script[step % 7])) for step in range(24)]
        state = client.state()
    assert [result.reward for result in results] == [step[0].observation.reward for step in reference.steps[1:]]
    assert [(result.done, result.observation.truncated) for result in results[-2:]] == [(False, False), (True, True)]
    assert (state.step_count, state.score) == (24, reference.state[0].reward)
    assert "ACTION:" in first.rules
    assert first.configuration["seed"] is None


def test_the_generic_client_can_send_a_models_reply(url):
    with GenericEnvClient(base_url=url).sync() as client:
        client.reset()
        posted = client.step({"reply": "ACTION: POST_MESSAGE\nMESSAGE: hello"})
        muddled = client.step({"reply": "I like farms."})
    assert "Player 0, month 1: hello" in posted.observation["text"]
    assert muddled.reward == -50


def test_sessions_are_separate_games(url):
    async def plant(crop):
        async with CropRLClient(base_url=url) as client:
            await client.reset(seed=1)
            return (await client.step(CropAction(action_id=f"PLANT_{crop}"))).observation.obs["active_crop_type"]

    async def both():
        return await asyncio.gather(plant("CORN"), plant("WHEAT"))

    assert asyncio.run(both()) == [1, 2]


def test_mistakes_are_explained_and_the_session_lives_on(url):
    with CropRLClient(base_url=url).sync() as client:
        with pytest.raises(RuntimeError, match="Call reset"):
            client.step(CropAction(action_id=0))
        with pytest.raises(RuntimeError, match="seed is 'seven'"):
            client.reset(seed="seven")
        assert 0 in client.reset().observation.legal_actions


def test_a_client_can_ask_for_a_task(url):
    with CropRLClient(base_url=url).sync() as client:
        first = client.reset(task_id="hard-8").observation
        assert (len(first.obs["farms"]), first.obs["cash_balance"], client.state().task_id) == (8, 7000, "hard-8")
        with pytest.raises(RuntimeError, match="Did you mean 'hard-8'"):
            client.reset(task_id="hard8")
        with pytest.raises(RuntimeError, match="Did you mean 'task_id'"):
            client.reset(task="hard-8")
        assert len(client.reset().observation.obs["farms"]) == 2


def test_a_step_over_plain_http_is_refused_with_a_reason(url):
    response = httpx.post(f"{url}/step", json={"action": {"action_id": 0}}, trust_env=False, timeout=60)
    assert (response.status_code, response.json()) == (400, {"detail": "Call reset() first."})


@pytest.mark.parametrize(
    "arguments", [["startr"], ["--climate", "dry"], ["--task", "dry"], ["--config", "{"], ["--config", "no.json"]]
)
def test_the_command_refuses_bad_input_before_it_listens(arguments):
    invoke(*arguments, "--port", 0, command=main, status=2)
