import gymnasium
import numpy as np
import pytest

from croprl_league.rl import FEATURE_NAMES, FORUM_ACTION_NAMES, FORUM_FEATURE_NAMES, BatchEnv, features
from tests.rl.support import RICH, bot_arguments

BOOK_CORN_IN_3, BOOK_CORN_IN_1 = (FORUM_ACTION_NAMES.index(f"BOOK.CORN.{months}") for months in (3, 1))


def bookings(seen):
    return {name: value for name, value in zip(FORUM_FEATURE_NAMES, seen, strict=True) if "book" in name and value}


def test_a_booking_counts_down_outlasts_the_forum_and_is_replaced():
    env = BatchEnv(1, 3, forum=True)
    env.reset(seed=0)
    seen = env.step([[BOOK_CORN_IN_3, BOOK_CORN_IN_3, 0]])[0][0]
    assert bookings(seen[0]) == {"booked.CORN.3": 0.5, "own_booking.CORN.3": 1}
    assert bookings(seen[2]) == {"booked.CORN.3": 1}
    env.step([[BOOK_CORN_IN_1, 0, 0]])
    later = [bookings(env.step([[0, 0, 0]])[0][0, 2]) for _ in range(4)]
    assert later == [{"booked.CORN.0": 0.5, "booked.CORN.2": 0.5}, {"booked.CORN.1": 0.5}, {"booked.CORN.0": 0.5}, {}]


def test_a_third_post_is_masked_refused_and_not_heard():
    env = BatchEnv(1, 1, forum=True)
    env.reset(seed=0)
    env.step([[11]])
    assert not env.step([[11]])[4]["action_mask"][0, 0, 15:].any()
    seen, rewards, *_ = env.step([[BOOK_CORN_IN_3]])
    assert (bookings(seen[0, 0]), rewards.item()) == ({}, -50)


def test_a_new_game_has_no_bookings_and_the_other_features_are_as_ever():
    plain, talking = (BatchEnv(2, 2, {"maxMonths": 1}, forum=forum) for forum in (False, True))
    plain.reset(seed=0), talking.reset(seed=0)
    for _ in range(2):
        seen = talking.step([[BOOK_CORN_IN_1, 1]] * 2)[0]
        np.testing.assert_array_equal(seen[..., : len(FEATURE_NAMES)], plain.step([[11, 1]] * 2)[0])
    assert bookings(talking.step([[0, 0]] * 2)[0][0, 1]) == {}


def test_bots_and_the_learner_hear_each_other():
    heard = []

    def neighbour(obs):
        heard[:] = [post.text for post in obs.forum]
        return (
            {"action_id": 11, "forum_message": "Mine! SELL WHEAT 4.5 MONTH 2, SELL RICE 1 MONTH 1"}
            if obs.step == 0
            else 0
        )

    env = gymnasium.make("CropRL-v0", opponents=[neighbour], forum=True)
    env.reset(seed=0)
    env.step(BOOK_CORN_IN_3)
    seen = env.step({"action_id": 11, "forum_message": "SELL MATCHA 2 MONTH 5"})[0]
    assert heard[0] == "SELL CORN 8.0 MONTH 3"
    assert bookings(seen) == {"booked.WHEAT.2": 0.5, "own_booking.CORN.3": 1, "own_booking.MATCHA.5": 1}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_bot_can_compute_the_forums_features(seed):
    env = gymnasium.make(
        "CropRL-v0", opponents=["cartel", "bluffer", "bully"], configuration=RICH | {"maxMonths": 15}, forum=True
    )
    (seen, info), memory, done, heard = env.reset(seed=seed), {}, False, set()
    env.action_space.seed(seed)
    while not done:
        np.testing.assert_array_equal(seen, features(*bot_arguments(env.unwrapped._games.episode(0), 0), memory))
        heard |= bookings(seen).keys()
        seen, _, done, _, info = env.step(env.action_space.sample(info["action_mask"]))
    assert sum(name.startswith("booked") for name in heard) > 5
