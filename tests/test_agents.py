import functools

import gymnasium
import pytest

import croprl_league.rl  # noqa: F401
from croprl_league.agents import Agent, load_agent

FORMS = {
    "def agent(): return ()": (),
    "def agent(obs): return (obs,)": ("obs",),
    "def agent(obs, *, eps=0.1): return (obs,)": ("obs",),
    "def agent(obs, **options): return (obs,)": ("obs",),
    "def agent(obs, config, extra=0): return obs, config": ("obs", "config"),
    "class B:\n def __call__(self, obs, config): return obs, config\nagent = B()": ("obs", "config"),
}
FAILS_ON_KAGGLE = {
    "class B:\n def __call__(self, obs): return (obs,)\nagent = B()": ("obs",),
    "class B:\n def act(self, obs): return (obs,)\nagent = B().act": ("obs",),
    "def agent(*given): return given": ("obs", "config"),
}


@pytest.mark.parametrize(("source", "given"), (FORMS | FAILS_ON_KAGGLE).items())
def test_a_bot_gets_what_it_takes_by_position(source, given):
    agent = load_agent(source)
    assert agent("obs", "config") == Agent(agent.call)("obs", "config") == given
    assert ("Kaggle would call" in agent.warning) == (source in FAILS_ON_KAGGLE)


def test_each_load_has_its_own_globals():
    source = "seen = []\ndef agent(obs):\n    seen.append(obs)\n    return len(seen)"
    assert [load_agent(source)(0, 0) for _ in range(2)] == [1, 1]


def test_keyword_parameters_suit_a_gymnasium_opponent():
    seen = []

    def agent(obs, *, eps=0.1):
        seen.append((obs.player, eps))
        return 0

    with gymnasium.make("CropRL-v0", opponents=[agent, functools.partial(agent, eps=0.5)]) as env:
        env.reset(seed=1)
        env.step(0)
    assert seen == [(1, 0.1), (2, 0.5)]
