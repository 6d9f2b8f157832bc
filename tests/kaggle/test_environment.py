import json
import subprocess
import sys

import kaggle_environments
import pytest
from kaggle_environments.errors import InvalidArgument
from pytest import approx

import croprl_league
from croprl_league.config.climates import with_climate_kept
from croprl_league.errors import InputError
from croprl_league.games.croprl.episode import CropEpisode
from tests.farming import CALM, Match, erratic, idle, plain

SEED = 8_765_432_109_876_543


def opening(env):
    return env.info["seed"], plain(env.state[0].observation.market.params)


def test_importing_the_package_loads_neither_kaggle_nor_numba():
    code = "import sys, croprl_league; print({'numba', 'kaggle_environments'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_run_equals_the_game_played_directly_and_its_json_is_a_replay(make):
    settings = {"maxMonths": 5, "marketClimate": "random", "textObservation": True, "actTimeout": 600}
    given = [[], []]

    def watched(seat):
        def bot(obs):
            given[seat].append(obs)
            return erratic(seat)(obs)

        return bot

    env = make(settings | {"seed": 7})
    env.run([watched(0), watched(1)])
    direct = Match(2, 7, **settings)
    history = direct.play([erratic(0), erratic(1)])
    assert given == [[step[seat] for step in history[:-1]] for seat in range(2)]
    replay = plain(env.toJSON())
    assert (replay["name"], replay["info"], replay["statuses"]) == ("croprl", {"seed": 7}, ["DONE", "DONE"])
    assert (replay["rewards"], replay["configuration"]) == (direct.scores, direct.episode.configuration)


def test_a_step_holds_the_state_after_its_action_with_shared_keys_on_seat_0(make):
    env = make(CALM)
    env.reset(2)
    first, second = env.step(["plant_corn", 2])
    assert (first.action, first.observation.active_crop_type, first.observation.step) == ("plant_corn", 1, 1)
    assert (second.reward, second.observation.cash_balance) == (-500, 9500)
    assert not {"step", "market", "farms", "forum", "secret"} & set(second.observation)


@pytest.mark.parametrize("players", [1, 8])
def test_bundled_bots_play_by_name(players):
    last = croprl_league.make(configuration={"maxMonths": 2}).run((["starter", "random"] * 4)[:players])[-1]
    assert [(seat.status, seat.observation.total_penalties) for seat in last] == [("DONE", 0)] * players


def test_episode_steps_cuts_the_game_with_a_last_month_end(make):
    env = make(CALM | {"episodeSteps": 4})
    steps = env.run([lambda obs: "WAIT" if obs.step else "PLANT_WHEAT"])
    assert (len(steps), steps[-1][0].status, steps[-1][0].observation.done) == (4, "DONE", True)
    assert steps[-1][0].observation.cash_balance == approx(10000 - 500 - 400 + 4 / 9 * 5 * 800)


def test_bots_get_the_resolved_configuration_and_never_the_seed(make):
    given = []
    env = make({"seed": SEED, "maxMonths": 2, "marketClimate": "random", "difficulty": "hard"})
    env.run([lambda obs, config: given.append((obs, config)) or 0] * 2)
    for obs, config in given:
        assert str(SEED) not in json.dumps([obs, config, vars(obs), vars(config)])
        assert (config.initialCash, config.marketParams) == (7000, obs.market.params)
    assert (len(given), env.info["seed"]) == (4, SEED)


def test_a_bot_file_can_pass_its_configuration_to_make(tmp_path):
    bot = tmp_path / "planner.py"
    bot.write_text(
        "import croprl_league\ndef agent(obs, config):\n    croprl_league.make('croprl', config)\n    return 0"
    )
    assert croprl_league.make(configuration={"maxMonths": 1, "actTimeout": 600}).run([str(bot)])[-1][0].status == "DONE"


def test_without_a_seed_each_reset_draws_a_new_seed_and_climate(make):
    env = make({"marketClimate": "random", "marketParams": {"CORN": {"base": 999}}})
    openings = []
    for _ in range(4):
        env.reset(2)
        openings.append(opening(env))
    assert len({seed for seed, _ in openings}) == len({table["WHEAT"]["base"] for _, table in openings}) == 4
    assert 2**31 < max(seed for seed, _ in openings) < 2**53
    assert {table["CORN"]["base"] for _, table in openings} == {999}
    seed, _ = openings[-1]
    assert opening(make({"marketClimate": "random", "marketParams": {"CORN": {"base": 999}}, "seed": seed})) == opening(
        env
    )


@pytest.mark.parametrize("seed", [0, 7])
def test_with_a_seed_each_reset_is_the_same_game(make, seed):
    env = make({"marketClimate": "random", "seed": seed})
    first = opening(env)
    env.reset(3)
    assert opening(env) == first == opening(make({"marketClimate": "random"}, info={"seed": seed}))
    assert first[0] == seed


def test_edits_to_the_configuration_count_from_the_next_reset(make):
    env = make()
    env.configuration.seed, env.configuration.difficulty = 5, "easy"
    assert env.reset()[0].observation.cash_balance == 15000
    assert (env.info["seed"], env.configuration.seed) == (5, None)


@pytest.mark.parametrize(("seed", "worlds"), [(None, 3), (7, 1)])
def test_evaluate_plays_a_new_world_each_episode_unless_seeded(seed, worlds):
    croprl_league.register()
    sower = [lambda obs: "WAIT" if obs.step else "PLANT_WHEAT"]
    rewards = kaggle_environments.evaluate("croprl", sower, {"maxMonths": 3, "seed": seed}, num_episodes=3)
    assert len({reward for (reward,) in rewards}) == worlds


def test_train_yields_step_rewards_and_a_new_world_at_each_reset(make):
    env = make({"maxMonths": 3})
    trainer, bot = env.train([idle, None]), erratic(0)
    assert trainer.reset()["market_price_crop_1"] != trainer.reset()["market_price_crop_1"]
    obs, rewards, done = trainer.reset(), [], False
    while not done:
        obs, reward, done, _ = trainer.step(bot(obs))
        assert (reward, done) == (approx(obs["reward"], abs=1e-6), obs["done"])
        rewards.append(reward)
    assert sum(rewards) == approx(env.state[1].reward)


@pytest.mark.parametrize("agents", [[None, idle], [idle, None]])
def test_a_trainers_observation_has_its_keys_as_attributes_and_no_others(agents):
    trainer = croprl_league.make().train(agents)
    for obs in trainer.reset(), trainer.step(0)[0]:
        assert vars(obs) == obs
        assert "market" in obs and "secret" not in obs


def test_a_null_setting_means_its_default(make):
    env = make({"maxMonths": None, "initialCash": None, "difficulty": "easy"})
    assert (env.configuration.maxMonths, env.state[0].observation.cash_balance) == (60, 15000)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"marketClimat": "glut"}, "Did you mean 'marketClimate'"),
        ({"marketParams": {"CRON": {"base": 1}}}, "Did you mean 'CORN'"),
        ({"yieldSigma": float("nan")}, "yieldSigma is NaN"),
        ({"marketSeasonalMultipliers": [-1] * 12}, "at least 0.01"),
        ({"marketParams": "glut"}, "marketParams"),
        ({"cropParams": {"CORN": {"optimalSeasons": "WINTER"}}}, "optimalSeasons"),
        ({"marketSeasonalMultipliers": 1}, "marketSeasonalMultipliers"),
    ],
)
def test_bad_settings_that_kaggle_would_let_through_are_refused(make, settings, message):
    with pytest.raises((InputError, InvalidArgument), match=message):
        make(settings)


def test_a_trainee_cannot_reach_the_hidden_field_as_an_attribute(make):
    first = make().train([None, "starter"]).reset()
    assert not hasattr(first, "secret")
    assert make().train(["starter", None]).reset().market.params.CORN.base == 1200


def test_settings_in_place_of_the_game_are_refused():
    with pytest.raises(InputError, match="Settings go second"):
        croprl_league.make({"seed": 7})


@pytest.mark.parametrize("climate", ["standard", "glut", "random"])
def test_a_game_under_a_leagues_own_settings_is_not_rebuilt_at_each_step(make, monkeypatch, climate):
    settings = with_climate_kept({"marketClimate": climate, "maxMonths": 3, "seed": 1}, "croprl")
    monkeypatch.setattr(CropEpisode, "resume", None)
    assert make(settings).run(["starter"])[-1][0].status == "DONE"
