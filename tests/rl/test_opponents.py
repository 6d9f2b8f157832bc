"""Opponents in a batch play just as they would under Kaggle."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import croprl_league
from croprl_league.errors import InputError
from croprl_league.paths import BOTS
from croprl_league.rl import FEATURE_NAMES, FORUM_FEATURE_NAMES, BatchEnv, export_bot, task_names
from croprl_league.rl.lookahead import Futures
from croprl_league.rl.suite import frozen_bots, task_named
from croprl_league.runner.process.child import sandbox_problem
from tests.rl.support import RICH, random_layers

SETTINGS = RICH | {"maxMonths": 10, "marketClimate": "random"}
SCRIPT = [2, 0, 4, 0, 0, 20, 7]  # 20 is no action while the forum is off


def scripted(obs):
    return SCRIPT[obs.step % len(SCRIPT)]


def routine(obs, config):
    return int(Futures.from_observation(obs, config).routine_actions()[0, obs.player])


def assert_as_under_kaggle(env, rivals, settings, seeds=(3, 4)):
    env.reset(seed=list(seeds))
    rewards = np.array([env.step([[SCRIPT[step % len(SCRIPT)]]] * len(seeds))[1][:, 0] for step in range(40)])
    for place, seed in enumerate(seeds):
        steps = croprl_league.make(configuration=settings | {"seed": seed}).run([scripted, *rivals])
        expected = [step[0].observation.reward for step in steps[1:41]]
        assert rewards[: len(expected), place].tolist() == expected


@pytest.fixture
def policies(tmp_path):
    plain = export_bot(random_layers(len(FEATURE_NAMES), 16, 15), "tanh", tmp_path / "plain.py")
    talker = export_bot(random_layers(len(FORUM_FEATURE_NAMES), 16, 51, seed=1), "relu", tmp_path / "talker.py")
    return str(plain), str(talker)


def test_the_routine_and_policies_play_without_python_bots(policies):
    env = BatchEnv(2, 1, SETTINGS, opponents=["Routine", *policies, policies[1]], threads=2)
    assert env._games._tables is None
    assert env.reset()[0].shape == (2, 1, len(FEATURE_NAMES))
    assert_as_under_kaggle(env, [routine, *policies, policies[1]], SETTINGS)


def test_every_kind_shares_one_table(policies, tmp_path):
    own = tmp_path / "mine.py"
    own.write_text((BOTS / "bluffer.py").read_text(encoding="utf-8") + "\n# mine\n", encoding="utf-8")
    opponents = ["routine", policies[1], "cartel", own, lambda obs: 1]
    env = BatchEnv(2, 1, SETTINGS, opponents=opponents, sandbox=not sandbox_problem())
    assert_as_under_kaggle(env, [routine, policies[1], "cartel", str(own), lambda obs: 1], SETTINGS)
    env.close()


def test_an_edited_policy_is_played_as_the_file_that_it_is(policies, tmp_path):
    saved, edited = tmp_path / "windows.py", tmp_path / "edited.py"
    source = (tmp_path / "plain.py").read_text(encoding="utf-8")
    saved.write_text(source, encoding="utf-8-sig", newline="\r\n")
    assert BatchEnv(1, opponents=[saved])._games._tables is None
    edited.write_text(source.replace("    return best_action(", "    return 1 or best_action("), encoding="utf-8")
    env = BatchEnv(2, 1, SETTINGS, opponents=[edited], sandbox=not sandbox_problem())
    assert_as_under_kaggle(env, [lambda obs: 1], SETTINGS)
    env.close()


def test_each_game_draws_from_a_pool_by_its_seed():
    def planted(seeds):
        env = BatchEnv(len(seeds), opponents=[[lambda obs: 1, lambda obs: 2, lambda obs: 2, "routine"]])
        env.reset(seed=seeds)
        env.step(np.zeros((len(seeds), 1), int))
        return env._games.records["farms"]["crop"][:, 1]

    crops = planted(list(range(200)))
    assert 30 < (crops == 1).sum() < 70
    assert planted([17, 5]).tolist() == crops[[17, 5]].tolist()


def test_a_game_ends_once_its_learners_are_out():
    env = BatchEnv(1, 2, {"initialCash": 0}, opponents=[lambda obs: 9 * (obs.step == 0)])
    env.reset(seed=0)
    steps = [env.step([[0, 0]]) for _ in range(3)]
    assert [len(step[4]["final_envs"]) for step in steps] == [0, 0, 1]
    assert steps[2][2].tolist() == [[True, True]]
    assert steps[2][4]["final_scores"].shape == (1, 2)


@pytest.mark.parametrize("name", ["hard-2", "random", "smallholder", "bluffers"])
def test_a_task_seats_its_own_opponents(name, tmp_path):
    task = task_named(name)
    for opponent in task.opponents:
        (tmp_path / f"{opponent}_v.py").write_bytes(frozen_bots()[opponent])
    rivals = [str(tmp_path / f"{opponent}_v.py") for opponent in task.opponents]
    short = {"episodeSteps": 41}
    assert_as_under_kaggle(BatchEnv(1, configuration=short, task=name.upper()), rivals, task.settings | short, [3])


def test_every_task_can_be_trained_on():
    neighbours = FEATURE_NAMES.index("neighbours")
    for name in task_names():
        task = task_named(name)
        assert BatchEnv(2, task=name).players == task.copies
        assert BatchEnv(2, task=name, opponents=[]).players == task.seats
        seen, _ = gymnasium.make("CropRL-v0", task=name, opponents=["routine"] * (task.seats - 1)).reset()
        assert seen[neighbours] == (task.seats - 1) / 4


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_has_the_same_opponents_and_starts_anew(clone):
    env, waits = BatchEnv(2, 1, SETTINGS, opponents=["starter", ["cartel", "routine"]]), np.zeros((2, 1), int)
    env.reset(seed=1)
    other = clone(env)
    with pytest.raises(InputError, match="Call reset"):
        other.step(waits)
    other.reset(seed=1)
    for _ in range(12):
        np.testing.assert_array_equal(other.step(waits)[0], env.step(waits)[0])


def test_a_climate_of_the_users_replaces_the_tasks():
    seen = BatchEnv(1, None, {"marketClimate": "glut"}, task="inverted").reset(seed=0)[0]
    np.testing.assert_array_equal(seen, BatchEnv(1, task="glut").reset(seed=0)[0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BatchEnv(1, task="medium4"), "Did you mean 'medium-4'"),
        (lambda: BatchEnv(1, 4, task="medium-4"), "has 4 seats, not 7"),
        (lambda: gymnasium.make("CropRL-v0", task="copies-4"), "Give 3 opponents"),
        (lambda: gymnasium.make("CropRL-v0", task="quick-copies"), "Give 1 opponent,"),
        (lambda: BatchEnv(1, 6, task="medium-4"), "Give fewer players"),
        (lambda: BatchEnv(1, "2", task="medium-4"), "players is '2'"),
        (lambda: BatchEnv(2).reset(seed=[1, [2, 3]]), r"A seed is \[2, 3\]"),
        (lambda: BatchEnv(1, opponents=[[]]), "pool of opponents is empty"),
        (lambda: BatchEnv(1, 6, opponents=["routine"] * 3), "1 to 8 farmers, not 9"),
        (lambda: BatchEnv(5000, opponents=["starter"]), "At most 4,096 games"),
    ],
)
def test_bad_tables(call, message):
    with pytest.raises(InputError, match=message):
        call()
