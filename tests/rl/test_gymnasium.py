import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import croprl_league
from croprl_league.errors import InputError
from croprl_league.paths import BOTS
from croprl_league.rl.envs.vector import CropRLVectorEnv
from croprl_league.runner.process.child import sandbox_problem

SANDBOX = sandbox_problem() is None


def make(**options):
    return gymnasium.make("CropRL-v0", **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("opponents", [(), ["starter", "random"]])
@pytest.mark.parametrize("climate", ["standard", "random"])
def test_gymnasiums_own_checks(opponents, climate):
    check_env(make(opponents=opponents, configuration={"marketClimate": climate}).unwrapped)


@pytest.mark.parametrize("opponents", [(), "starter"])
@pytest.mark.parametrize(
    ("settings", "ending"),
    [
        ({"maxMonths": 3}, (True, False)),
        ({"episodeSteps": 4}, (False, True)),
        ({"initialCash": 0}, (True, False)),
        ({"maxMonths": 3, "actionSlots": 1, "episodeSteps": 4}, (True, False)),
    ],
)
def test_termination_and_truncation(opponents, settings, ending):
    env = make(opponents=opponents, configuration=settings)
    env.reset(seed=0)
    while not any(flags := env.step(0)[2:4]):
        pass
    assert flags == ending


def test_masks():
    env = make()
    _, info = env.reset(seed=0)
    assert np.flatnonzero(env.unwrapped.action_masks()).tolist() == [0, 1, 2, 3, 5, 9, 11, 12, 13, 14]
    assert env.unwrapped.action_masks()[env.action_space.sample(info["action_mask"])]
    env.step("plant_corn")
    assert np.flatnonzero(env.unwrapped.action_masks()).tolist() == [0, 4, 5, 9, 11]


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [
        {"configuration": {"maxMonths": 3, "marketClimate": "random"}},
        {"configuration": {"episodeSteps": 7}},
        {"configuration": {"initialCash": 900}, "opponents": ["routine", ["starter", "cartel"]], "forum": True},
    ],
)
def test_the_native_vector_env_equals_gymnasiums_own(mode, options):
    native = gymnasium.make_vec("CropRL-v0", 4, autoreset_mode=mode, **options)
    plain = gymnasium.make_vec("CropRL-v0", 4, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(native, CropRLVectorEnv)
    assert (native.observation_space, native.action_space) == (plain.observation_space, plain.action_space)
    assert data_equivalence(native.reset(seed=3), plain.reset(seed=3), exact=True)
    for actions in np.random.default_rng(0).choice([0, 0, 0, 1, 4, 7], (60, 4)):
        result = native.step(actions)
        assert data_equivalence(result, plain.step(actions), exact=True)
        if mode == AutoresetMode.DISABLED and (done := result[2] | result[3]).any():
            seen, expected = (env.reset(options={"reset_mask": done})[0] for env in (native, plain))
            np.testing.assert_array_equal(seen, expected)
        np.testing.assert_array_equal(native.action_masks(), plain.action_masks())


@pytest.mark.parametrize("opponents", [(), ["starter"]])
def test_a_vector_env_plays_different_worlds_and_takes_a_seed_for_only_some(opponents):
    envs = gymnasium.make_vec("CropRL-v0", 3, configuration={"seed": 7}, opponents=opponents)
    assert envs.reset()[1]["seed"].tolist() == [7, 8, 9]
    first, *others = envs.reset(seed=[1, None, None])[1]["seed"].tolist()
    assert first == 1
    assert len({1, 7, 8, 9, *others}) == 6


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_an_async_vector_has_masks_and_other_environments_gain_none():
    envs = gymnasium.make_vec("CropRL-v0", 2, "async", opponents=["starter"])
    try:
        _, info = envs.reset()
        assert len(set(info["seed"])) == 2
        envs.step([1, 0])
        assert envs.action_masks()[:, 1].tolist() == [False, True]
    finally:
        envs.close()
    assert not hasattr(gymnasium.make_vec("CartPole-v1", 2, "sync"), "action_masks")


@pytest.mark.parametrize("opponents", [(), ["starter"]])
@pytest.mark.parametrize("action", [np.int32(2), np.array(2), np.array([2]), {"action_id": np.array([2])}])
def test_an_array_of_one_id_is_that_action(opponents, action):
    env = make(opponents=opponents, render_mode="ansi")
    env.reset(seed=0)
    env.step(action)
    assert "Field: WHEAT" in env.render()
    for wrong in np.array([1, 2]), np.float32(2):
        with pytest.raises(InputError, match="one whole number"):
            env.step(wrong)


@pytest.mark.parametrize("opponents", [(), ["starter"]])
def test_vector_wrappers_and_rendering(opponents):
    inner = gymnasium.make_vec("CropRL-v0", 2, opponents=opponents, configuration={"maxMonths": 1}, render_mode="ansi")
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.wrappers.vector.NormalizeObservation(inner))
    env.reset(seed=0)
    assert inner.action_masks().shape == (2, 15)
    assert all("Month 1 of 1" in text for text in env.render())
    *_, info = [env.step([15, 15]) for _ in range(4)][-1]
    assert (info["episode"]["r"] < -200).all()


def test_opponents_play_as_they_do_under_kaggle(tmp_path):
    copy = tmp_path / "my bot.py"
    copy.write_text((BOTS / "baseline.py").read_text(encoding="utf-8") + "\n# mine\n", encoding="utf-8")
    script, settings = [2, 0, 0, 0, 7], {"maxMonths": 12}
    reference = croprl_league.make(configuration=settings | {"seed": 9})
    reference.run([lambda obs: script[obs.step % 5], "starter", str(copy)])
    with make(opponents=["starter", copy], configuration=settings, sandbox=SANDBOX) as env:
        for _ in range(2):
            env.reset(seed=9)
            rewards = [env.step(script[step % 5])[1] for step in range(len(reference.steps) - 1)]
            assert rewards == [step[0].observation.reward for step in reference.steps[1:]]


def test_opponents_read_the_learners_posts():
    heard = []
    env = make(opponents=lambda obs: heard.extend(post.text for post in obs.forum) or 0)
    env.reset()
    env.step({"action_id": 11, "forum_message": "Corn is mine"})
    env.step(0)
    assert heard == ["Corn is mine"]


def test_a_bot_that_crashes_forfeits_and_the_game_goes_on(tmp_path):
    (tmp_path / "crash.py").write_text("def agent(obs):\n    return 0 // (1 - obs.step)\n")
    with make(opponents=[tmp_path / "crash.py"], sandbox=SANDBOX, render_mode="ansi") as env:
        env.reset()
        env.step(0)
        with pytest.warns(UserWarning, match="crash.py line 2: ZeroDivisionError"):
            env.step(0)
        assert env.step(0)[2:4] == (False, False)
        assert "out of the game" in env.render()


def test_a_bot_whose_answer_is_unreadable_plays_on(tmp_path):
    (tmp_path / "odd.py").write_text("def agent(obs):\n    return 1 if obs.step else object()\n")
    with make(opponents=[tmp_path / "odd.py"], sandbox=SANDBOX, render_mode="ansi") as env:
        env.reset()
        env.step(0)
        env.step(0)
        assert "Player 1: CORN" in env.render()


def test_bad_opponents(tmp_path):
    (tmp_path / "broken.py").write_text("def agent(:\n")
    for opponents, message in [
        ("startr", "Did you mean 'starter'"),
        ([tmp_path / "broken.py"], "broken.py line 1: SyntaxError"),
        ([3], "not 3"),
        (3, "not 3"),
        (["starter"] * 8, "1 to 8 farmers"),
    ]:
        with pytest.raises(InputError, match=message):
            make(opponents=opponents, sandbox=SANDBOX)
