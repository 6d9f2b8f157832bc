"""The same seeds and actions give the same rewards through every interface."""

import gymnasium
import numpy as np
import pytest

import croprl_league
from croprl_league.rl import BatchEnv, parallel_env
from tests.rl.support import random_game

CASES = [
    {"maxMonths": 14},
    {"maxMonths": 14, "marketClimate": "random", "marketParams": {"CORN": {"base": 3000, "above_func": "sq"}}},
    {"maxMonths": 14, "marketClimate": "inverted", "initialCash": 1500},
    {"episodeSteps": 23, "marketClimate": "glut"},
]


def kaggle_rewards(settings, seed, script):
    env = croprl_league.make(configuration=settings | {"seed": seed})
    env.reset(len(script[0]))
    scores = [[0.0] * len(script[0])] + [[seat.reward for seat in env.step(actions)] for actions in script]
    assert env.done
    return np.diff(scores, axis=0)


def script_for(settings, seed, players):
    return [actions for _, actions in random_game(settings, seed, players, illegal=0.1) if actions]


def same(rewards, expected):
    np.testing.assert_allclose(rewards, expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("settings", CASES)
def test_games_of_several_seats(settings):
    script = script_for(settings, 11, 3)
    expected = kaggle_rewards(settings, 11, script)

    batch = BatchEnv(2, 3, settings)
    batch.reset(seed=[10, 11])
    same([batch.step([[0, 0, 0], actions])[1][1] for actions in script], expected)

    zoo, rewards = parallel_env(3, settings), []
    zoo.reset(seed=11)
    for actions in script:
        earned = zoo.step(dict(zip(zoo.possible_agents, actions, strict=True)))[1]
        rewards.append([earned.get(agent, 0) for agent in zoo.possible_agents])
    same(rewards, expected)
    assert not zoo.agents

    scripted = [lambda obs: script[obs.step][obs.player]] * 2
    versus = gymnasium.make("CropRL-v0", opponents=scripted, configuration=settings)
    versus.reset(seed=11)
    same([versus.step(actions[0])[1] for actions in script], expected[:, 0])


@pytest.mark.parametrize("settings", CASES)
def test_a_lone_farmer(settings):
    script = script_for(settings, 11, 1)
    expected = kaggle_rewards(settings, 11, script)[:, 0]

    single = gymnasium.make("CropRL-v0", configuration=settings)
    single.reset(seed=11)
    same([single.step(action)[1] for (action,) in script], expected)

    vector = gymnasium.make_vec("CropRL-v0", 2, configuration=settings)
    vector.reset(seed=10)
    same([vector.step([0, action])[1][1] for (action,) in script], expected)


def test_a_game_that_began_by_itself_is_the_game_of_its_seed():
    settings = {"maxMonths": 6, "marketClimate": "random"}
    batch = BatchEnv(3, 2, settings)
    batch.reset(seed=0)
    for _ in range(12):
        batch.step(np.zeros((3, 2), int))
    seed = int(batch.seeds[2])
    script = script_for(settings, seed, 2)
    same([batch.step([[0, 0], [4, 4], actions])[1][2] for actions in script], kaggle_rewards(settings, seed, script))
