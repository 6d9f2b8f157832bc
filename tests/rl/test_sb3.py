import subprocess
import sys

import gymnasium
import numpy as np
import pytest

sb3_contrib = pytest.importorskip("sb3_contrib")

import supersuit  # noqa: E402
import torch  # noqa: E402
from stable_baselines3 import PPO  # noqa: E402
from stable_baselines3.common.env_checker import check_env  # noqa: E402
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize  # noqa: E402

from croprl_league.errors import InputError  # noqa: E402
from croprl_league.rl import BatchEnv, parallel_env  # noqa: E402
from croprl_league.rl.sb3 import SelfPlayEnv, export_model  # noqa: E402
from tests.rl.support import EXAMPLES, load_agent  # noqa: E402

torch.set_num_threads(1)


def score_and_compare(model, agent, seed):
    """The model plays through Gymnasium, and at each step the bot is asked what it would do."""
    env = gymnasium.make("CropRL-v0", opponents=["starter", "baseline"]).unwrapped
    (seen, _), score, done = env.reset(seed=seed), 0, False
    while not done:
        action, _ = model.predict(seen, action_masks=env.action_masks(), deterministic=True)
        episode = env._games.episode(0)
        assert agent(episode.observation(0), episode.configuration) == action
        seen, reward, done, _, _ = env.step(action)
        score += reward
    return score


def test_a_short_run_of_the_example_learns_and_exports_its_policy(tmp_path):
    command = [sys.executable, EXAMPLES / "train_ppo.py", "--steps", "200000", "--imitate", "8", "--out", tmp_path]
    subprocess.run(command, check=True)
    model, agent = sb3_contrib.MaskablePPO.load(tmp_path / "model.zip"), load_agent(tmp_path / "ppo_bot.py")
    assert np.mean([score_and_compare(model, agent, 10**6 + seed) for seed in range(5)]) > 0  # idling loses money
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_the_gymnasium_env_trains_and_exports_with_sb3s_defaults(tmp_path):
    env = gymnasium.make("CropRL-v0")
    check_env(env)
    model = sb3_contrib.MaskablePPO("MlpPolicy", env, n_steps=64, seed=0).learn(128)
    score_and_compare(model, load_agent(export_model(model, tmp_path / "bot.py")), 0)


def test_self_play_reports_each_seats_ending():
    env = SelfPlayEnv(BatchEnv(2, 2, {"initialCash": 0, "episodeSteps": 5}), reward_scale=0.5)
    env.seed(0)
    env.reset()
    steps = [env.step(np.array([0, action, action, action])) for action in (9, 0, 0, 0)]
    assert not any(step[2].any() for step in steps[:3])  # though the first seat went bankrupt at the third
    seen, _, done, infos = steps[3]
    assert done.all()
    assert [info["TimeLimit.truncated"] for info in infos] == [False, True, True, True]
    assert [info["episode"]["r"] / 2 for info in infos] == pytest.approx(sum(step[1] for step in steps))
    assert infos[1]["terminal_observation"][0] < seen[1][0] == 1  # time_left


def test_a_monitor_sees_each_seats_game_once():
    batches = [BatchEnv(4, 4), BatchEnv(3, 1, opponents=["routine"])]
    env, dice, episodes, scores = VecMonitor(SelfPlayEnv(batches)), np.random.default_rng(0), [], []
    for batch in batches:
        batch.step = spying(batch.step, lambda result: scores.extend(result[4]["final_scores"].ravel()))
    env.seed(0)
    env.reset()
    assert len({*batches[0].seeds, *batches[1].seeds}) == 7
    for _ in range(400):
        infos = env.step((dice.random((19, 15)) * env.unwrapped.action_masks()).argmax(-1))[3]
        episodes += [info["episode"]["r"] for info in infos if "episode" in info]
    assert len(episodes) > 19
    assert episodes == pytest.approx(scores, abs=1)


def spying(function, look):
    def spied(*arguments):
        look(result := function(*arguments))
        return result

    return spied


@pytest.mark.parametrize(("flat", "policy"), [(False, "MultiInputPolicy"), (True, "MlpPolicy")])
def test_supersuits_recipe_trains_through_bankruptcies_on_different_worlds(flat, policy):
    env = parallel_env(3, {"initialCash": 1500, "maxMonths": 12, "marketClimate": "random"}, flat=flat)
    env = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(env) if flat else env)
    env = VecMonitor(supersuit.concat_vec_envs_v1(env, 4, base_class="stable_baselines3"))
    seen = env.reset()
    assert len({row.tobytes() for row in (seen if flat else seen["observation"])}) == 4
    model = PPO(policy, env, n_steps=64, batch_size=768, n_epochs=1).learn(1536)
    scores = [episode["r"] for episode in model.ep_info_buffer]
    assert 24 <= len(scores) < 100
    assert 0 not in scores  # whole games, not a bankrupt seat's steps


def test_tensors_are_actions():
    env, batch, zoo = gymnasium.make("CropRL-v0"), BatchEnv(1, 1), parallel_env(1)
    for each in env, batch, zoo:
        each.reset(seed=0)
    planting = -500  # wheat's seed, where an unreadable action would cost 50
    assert env.step(torch.tensor(2))[1] == planting
    assert batch.step(torch.tensor([[2]]))[1] == planting
    assert zoo.step({"player_0": torch.tensor([2])})[1]["player_0"] == planting


def test_models_that_a_bot_could_not_match_are_refused(tmp_path):
    def model(wrap=lambda env: env, **options):
        return sb3_contrib.MaskablePPO("MlpPolicy", wrap(SelfPlayEnv(BatchEnv(1, 1))), policy_kwargs=options)

    with pytest.raises(InputError, match="GELU"):
        export_model(model(activation_fn=torch.nn.GELU), tmp_path / "bot.py")
    with pytest.raises(InputError, match="norm_obs"):
        export_model(model(VecNormalize), tmp_path / "bot.py")
