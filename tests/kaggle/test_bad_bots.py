import numpy as np
import pytest
from kaggle_environments.errors import DeadlineExceeded

import croprl_league
from tests.farming import CALM, idle, plain


def duel(**settings):
    env = croprl_league.make(configuration=CALM | settings)
    env.reset(2)
    return env


@pytest.mark.parametrize(
    "action",
    [np.int64(1), np.str_("plant_corn"), {"action_id": np.int32(1)}, {"action_id": np.array(1), "why": (1,)}],
    ids=repr,
)
def test_numpy_values_are_played_and_recorded_as_plain_json(action):
    env = duel()
    assert env.step([action, 0])[0].observation.active_crop_type == 1
    assert plain(env.toJSON())["statuses"] == ["ACTIVE", "ACTIVE"]


@pytest.mark.parametrize(
    "action",
    [
        None,
        99,
        1.5,
        float("nan"),
        True,
        "dig",
        [1],
        {},
        (1,),
        np.array(1),
        np.float32(1),
        b"1",
        {1},
        {1: 2},
        {"self": 1},
        [{1: 2}],
        {"action_id": 11, "forum_message": [{"self": 1}]},
    ],
    ids=repr,
)
def test_an_unreadable_action_costs_the_penalty_and_never_disqualifies(action):
    env = duel()
    seat = env.step([action, 0])[0]
    assert (seat.status, seat.reward, seat.observation.months_elapsed) == ("ACTIVE", -50, 0)
    assert seat.observation.last_action_error.startswith("Could not read")
    assert plain(env.toJSON())["rewards"] == [-50, 0]


@pytest.mark.parametrize("failing", [0, 1])
def test_a_bot_that_raises_gets_no_score_and_the_other_plays_on(failing):
    bots = [idle, idle]
    bots[failing] = lambda obs: 1 // (2 - obs.step) * 0
    env = duel(maxMonths=4)
    last = env.run(bots)[-1]
    assert (last[failing].status, last[failing].reward) == ("ERROR", None)
    assert (last[1 - failing].status, last[1 - failing].reward) == ("DONE", -800)
    assert "score none" in env.render(mode="ansi")


def test_the_game_ends_when_every_bot_has_failed():
    env = duel()
    env.step([ValueError(), DeadlineExceeded()])
    assert env.done
    assert (env.toJSON()["statuses"], env.toJSON()["rewards"]) == (["ERROR", "TIMEOUT"], [None, None])


def test_slow_steps_draw_on_the_bank():
    env = duel()
    for _ in range(2):
        env.step([0, 0], [{"duration": 11}, {"duration": 0.5}])
    assert [seat.observation.remainingOverageTime for seat in env.state] == [40, 60]


def test_a_clone_after_a_timeout_keeps_the_overdrawn_bank_and_the_null_reward():
    env = duel()
    env.step([DeadlineExceeded(), 0], [{"duration": 100}, {"duration": 0}])
    twin = env.clone()
    for failed, _ in twin.state, twin.step([None, 0]):
        assert (failed.status, failed.reward, failed.observation.remainingOverageTime) == ("TIMEOUT", None, -39)
