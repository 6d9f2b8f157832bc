import pickle

import numpy as np
import pytest

from croprl_league.errors import InputError
from croprl_league.rl import FEATURE_NAMES, BatchEnv

SHORT = {"maxMonths": 5, "marketClimate": "random"}


def play(env, steps, seed=4):
    """Random legal actions that depend on nothing but what each seat sees."""
    seen, info = env.reset(seed=seed)
    history = []
    for _ in range(steps):
        dice = np.sin(seen.sum(-1, keepdims=True, dtype=float) * 1000 + np.arange(15) ** 2) + 2
        history.append(env.step((dice * info["action_mask"]).argmax(-1)))
        seen, *_, info = history[-1]
    return history


def test_finished_games_reset_themselves_with_a_new_climate():
    env = BatchEnv(3, 2, SHORT)
    first, _ = env.reset(seed=[1, 2, 3])
    total = np.zeros((3, 2))
    for month in range(5):
        seen, rewards, terminated, truncated, info = env.step(np.zeros((3, 2), int))
        total += rewards
        assert terminated.tolist() == [[month == 4] * 2] * 3
        assert not truncated.any()
    base, time_left = FEATURE_NAMES.index("base.CORN"), FEATURE_NAMES.index("time_left")
    assert info["final_envs"].tolist() == [0, 1, 2]
    assert info["final_seeds"].tolist() == [1, 2, 3]
    np.testing.assert_allclose(info["final_scores"], total)
    assert (info["final_obs"][..., base] == first[..., base]).all()
    assert (seen[..., base] != first[..., base]).all()
    assert (seen[..., time_left] == 1).all()
    assert len({1, 2, 3, *env.seeds.tolist()}) == 6


def test_a_cut_game_is_truncated_and_a_bankrupt_seat_stays_terminated():
    env = BatchEnv(1, 2, {"initialCash": 0, "episodeSteps": 6})
    env.reset(seed=0)
    steps = [env.step([[0, action]]) for action in (9, 0, 0, 0, 0)]  # only seat 1 borrows
    assert [step[2][0].tolist() for step in steps] == [[False, False]] * 2 + [[True, False]] * 3
    assert [step[3][0].tolist() for step in steps] == [[False, False]] * 4 + [[False, True]]
    assert steps[2][1][0, 0] < -1000
    assert steps[3][1][0, 0] == 0
    assert np.flatnonzero(steps[3][4]["action_mask"][0, 0]).tolist() == [0]


@pytest.mark.parametrize(("size", "threads"), [(1, 1), (7, 3), (5, 0)])
def test_a_place_plays_the_same_games_whatever_the_size_and_threads(size, threads):
    expected, played = play(BatchEnv(7, 3, SHORT), 70), play(BatchEnv(size, 3, SHORT, threads=threads), 70)
    assert sum(0 in step[4]["final_envs"] for step in played) >= 3
    for step, reference in zip(played, expected, strict=True):
        for array, whole in zip(step[:4], reference[:4], strict=True):
            np.testing.assert_array_equal(array, whole[:size])


def test_seeds():
    assert not np.array_equal(BatchEnv(1, 1).reset()[0], BatchEnv(1, 1).reset()[0])
    env = BatchEnv(2, 1, {"seed": 7})
    env.reset()
    first = env.seeds.tolist()
    assert first[0] == 7 != first[1]
    env.reset()
    assert not set(first) & set(env.seeds.tolist())
    env.reset(seed=[2**53 - 1, 0])
    assert env.seeds.tolist() == [2**53 - 1, 0]


def test_batches_with_neighbouring_seeds_share_no_world():
    worlds = set()
    for seed in range(3):
        env = BatchEnv(128, 4)
        env.reset(seed=seed)
        worlds |= set(env.seeds.tolist())
    assert len(worlds) == 3 * 128


def test_a_place_with_no_seed_goes_on_with_its_chain():
    env, twin = BatchEnv(2, 1), BatchEnv(2, 1)
    for each in env, twin:
        each.reset(seed=5)
    env.reset(seed=[1, None])
    twin.reset()
    assert env.seeds.tolist() == [1, twin.seeds[1]]


@pytest.mark.parametrize("used", [False, True])
def test_copies_of_an_unseeded_env_play_different_worlds(used):
    env = BatchEnv(2, 1, {"marketClimate": "random"})
    if used:
        env.reset()
    copies = [env, *(pickle.loads(pickle.dumps(env)) for _ in range(3))]
    assert len({copy.reset()[0].tobytes() for copy in copies}) == 4
    assert len({seed for copy in copies for seed in copy.seeds.tolist()}) == 8


def test_a_large_batch_never_writes_over_what_the_caller_keeps():
    env, waits = BatchEnv(2048, 4), np.zeros((2048, 4), int)
    view = env.reset(seed=0)[0][5:7, 1].T  # only a view of a view is kept
    kept, places = view.copy(), set()
    for _ in range(6):
        places.add(env.step(waits)[0].ctypes.data)
    np.testing.assert_array_equal(view, kept)
    assert len(places) == 2  # what was dropped is used again


def test_a_pickled_env_plays_on_alike_and_leaves_old_results_alone():
    env = BatchEnv(4, 2, SHORT, threads=2)
    seen = play(env, 9)[-1][0]
    kept, twin = seen.copy(), pickle.loads(pickle.dumps(env))
    for _ in range(12):
        np.testing.assert_array_equal(env.step(np.zeros((4, 2), int))[0], twin.step(np.zeros((4, 2), np.uint8))[0])
    np.testing.assert_array_equal(seen, kept)


def test_ids_that_name_no_action_cost_the_penalty():
    env = BatchEnv(1, 3)
    env.reset(seed=0)
    assert env.step([[-1, 15, 2**62]])[1].tolist() == [[-50] * 3]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BatchEnv(0, 4), "num_envs is 0"),
        (lambda: BatchEnv(10**9, 4), "num_envs is"),
        (lambda: BatchEnv(1, 9), "players is 9"),
        (lambda: BatchEnv(1, 2.5), "players is 2.5"),
        (lambda: BatchEnv(1, 1, {"marketClimat": "glut"}), "Did you mean 'marketClimate'"),
        (lambda: BatchEnv(1, 1).step([[0]]), "Call reset"),
        (lambda: BatchEnv(2, 1).step([0, 0]), r"shape \(2, 1\)"),
        (lambda: BatchEnv(1, 1).step([[0.5]]), "must be integers"),
        (lambda: BatchEnv(2, 1).step([[0], [0, 1]]), "must be integers"),
        (lambda: BatchEnv(1, 1).reset(seed=-1), "seed is -1"),
        (lambda: BatchEnv(2, 1).reset(seed=[1]), "1 seeds for 2 games"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
