import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

from croprl_league.errors import InputError
from croprl_league.rl import parallel_env


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("players", [1, 4, 8])
@pytest.mark.parametrize("settings", [{}, {"marketClimate": "random", "initialCash": 500}, {"episodeSteps": 9}])
def test_pettingzoos_own_checks(players, settings):
    parallel_api_test(parallel_env(players, settings))
    parallel_seed_test(lambda: parallel_env(players, settings))


@pytest.mark.filterwarnings("ignore:Observation")  # it exempts only its own games from advice against Dict spaces
def test_as_a_turn_based_env():
    api_test(parallel_to_aec(parallel_env(3, render_mode="ansi")), num_cycles=300)


def test_a_bankrupt_agent_leaves_and_the_cut_truncates_the_rest():
    env = parallel_env(2, {"initialCash": 0, "episodeSteps": 5})
    env.reset(seed=0)
    for action in "take_loan", 0, 0:
        _, _, terminated, truncated, _ = env.step({"player_0": 0, "player_1": action})
    assert (terminated, any(truncated.values())) == ({"player_0": True, "player_1": False}, False)
    assert env.agents == ["player_1"]
    assert env.step({"player_1": 0})[2:4] == ({"player_1": False}, {"player_1": True})
    assert env.agents == []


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
