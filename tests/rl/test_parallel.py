import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, state_test
from pettingzoo.utils import parallel_to_aec

from croprl_league.errors import InputError
from croprl_league.rl import FORUM_ACTION_NAMES, FORUM_FEATURE_NAMES, parallel_env


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("players", [1, 4, 8])
@pytest.mark.parametrize("settings", [{}, {"marketClimate": "random", "initialCash": 500}, {"episodeSteps": 9}])
def test_pettingzoos_own_checks(players, settings):
    parallel_api_test(parallel_env(players, settings))
    parallel_api_test(parallel_env(players, settings, flat=True, forum=True))
    parallel_seed_test(lambda: parallel_env(players, settings))


@pytest.mark.filterwarnings("ignore:Observation")  # it exempts only its own games from advice against Dict spaces
def test_as_a_turn_based_env():
    api_test(parallel_to_aec(parallel_env(3, render_mode="ansi")), num_cycles=300)


def test_a_bankrupt_agent_waits_for_the_end_and_the_cut_truncates_the_rest():
    env = parallel_env(2, {"initialCash": 0, "episodeSteps": 5})
    env.reset(seed=0)
    for action in "take_loan", 0, 0:
        seen, _, terminated, truncated, infos = env.step({"player_0": 0, "player_1": action})
    assert not any([*terminated.values(), *truncated.values()])
    assert [info["bankrupt"] for info in infos.values()] == [True, False]
    assert seen["player_0"]["action_mask"].nonzero()[0].tolist() == [0]
    _, rewards, terminated, truncated, _ = env.step({"player_0": "HARVEST_SELL", "player_1": 0})
    assert rewards["player_0"] == 0
    assert (list(terminated.values()), list(truncated.values())) == ([True, False], [False, True])
    assert env.agents == []


@pytest.mark.parametrize("forum", [False, True])
def test_the_state_is_every_seats_vector(forum):
    env = parallel_env(3, forum=forum, flat=True)
    env.reset(seed=0)
    seen, *_, infos = env.step({"player_0": 1, "player_1": 2, "player_2": 3})
    np.testing.assert_array_equal(env.state(), np.concatenate(list(seen.values())))
    assert env.state_space.contains(env.state())
    assert infos["player_0"]["action_mask"][[1, 4]].tolist() == [0, 1]
    state_test(parallel_to_aec(parallel_env(3, forum=forum)), parallel_env(3, forum=forum))


def test_rendering_shows_each_farm():
    env = parallel_env(2, render_mode="ansi")
    env.reset(seed=0)
    env.step({"player_0": "PLANT_CORN", "player_1": "HARVEST_SELL"})
    assert "Field: CORN, age 0" in env.render()
    assert "Last reward -50" in env.render()


def test_missing_and_unknown_agents_are_refused():
    env = parallel_env(2)
    env.reset()
    with pytest.raises(InputError, match="no action for player_1"):
        env.step({"player_0": 0})
    with pytest.raises(InputError, match="Unknown agent 'player1'"):
        env.step({"player_0": 0, "player1": 0})
    with pytest.raises(InputError, match="must be a dict"):
        env.step([0, 0])


def test_a_copy_with_the_forum_plays():
    env = pickle.loads(pickle.dumps(parallel_env(2, forum=True)))  # as SuperSuit copies it
    env.reset(seed=0)
    seen, *_ = env.step({"player_0": FORUM_ACTION_NAMES.index("BOOK.CORN.4"), "player_1": 0})
    assert seen["player_1"]["observation"][FORUM_FEATURE_NAMES.index("booked.CORN.4")] == 0.5
