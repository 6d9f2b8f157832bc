import pytest

import croprl_league
from croprl_league.errors import InputError
from croprl_league.games.croprl.episode import CropEpisode
from tests.farming import Match, erratic, plain

# No step is slow enough to draw on the bank, which would make two runs differ.
SETTINGS = {"maxMonths": 4, "marketClimate": "random", "difficulty": "hard", "actTimeout": 600}
BOTS = [erratic(0), erratic(1)]


@pytest.fixture(scope="module")
def replay():
    env = croprl_league.make(configuration=SETTINGS | {"seed": 7})
    env.run(BOTS)
    return plain(env.toJSON())


def test_every_step_of_an_eventful_game_holds_all_that_the_next_needs():
    settings = {"maxMonths": 30, "hypeProbability": 1, "demandShockProbability": 0.5, "textObservation": True}
    match = Match(4, initialCash=40000, monthlyFixedCost=200, **settings)
    bots = [erratic(0), erratic(1), erratic(2), lambda seen: "FERTILIZE"]  # the last goes bankrupt
    while match.running:
        saved = plain(match.episode.state())
        resumed = CropEpisode.resume(saved, saved[0]["observation"]["secret"]["settings"])
        seen = [match.seen(seat) for seat in range(4)]
        actions = [None if each.done else bot(each) for bot, each in zip(bots, seen, strict=True)]
        failures = {1: "ERROR"} if seen[0].step == 20 else {}
        for episode in match.episode, resumed:
            episode.step(actions, failures)
        assert plain(resumed.state()) == plain(match.episode.state())
    assert match.seen().months_elapsed == 29
    assert match.seen(3).months_overdrawn == 2


@pytest.mark.parametrize("cut", [2, 7, -1])
def test_a_game_resumed_with_its_configuration_equals_the_unbroken_one(make, replay, cut):
    configurations = []

    def watchful(obs, config):
        configurations.append(config)
        return BOTS[0](obs)

    env = make(replay["configuration"], steps=replay["steps"][:cut])
    assert plain(env.run([watchful, BOTS[1]])) == replay["steps"]
    assert all(configuration == replay["configuration"] for configuration in configurations)
    assert env.info["seed"] == 7


def test_steps_alone_are_enough_for_the_game_itself(make, replay):
    env = make(steps=replay["steps"][:5])
    assert plain(env.run(BOTS)) == replay["steps"]


@pytest.mark.parametrize("cut", [1, 5])
def test_our_make_needs_only_the_steps_even_the_opening_alone(replay, cut):
    env = croprl_league.make(steps=replay["steps"][:cut])
    assert (env.configuration, env.info["seed"]) == (replay["configuration"], 7)
    assert plain(env.run(BOTS)) == replay["steps"]


def test_a_resumed_game_takes_new_settings_and_keeps_the_others(replay):
    env = croprl_league.make(configuration={"maxMonths": 6}, steps=replay["steps"][:5])
    assert env.run(BOTS)[-1][0].observation.months_elapsed == 5
    assert env.configuration == replay["configuration"] | {"maxMonths": 6}


def test_a_replays_configuration_and_info_play_it_again(make, replay):
    steps = make(replay["configuration"], info=dict(replay["info"])).run(BOTS)
    assert [[seat.reward for seat in step] for step in steps] == [
        [seat["reward"] for seat in step] for step in replay["steps"]
    ]


def test_steps_without_their_hidden_field_are_refused(replay):
    steps = plain(replay["steps"][:3])
    del steps[-1][0]["observation"]["secret"]
    with pytest.raises(InputError, match="Can't go on from these steps"):
        croprl_league.make(steps=steps)


def test_a_clone_of_a_new_environment_plays_its_seed(make, replay):
    assert plain(make(SETTINGS | {"seed": 7}).clone().clone().run(BOTS)) == replay["steps"]


def test_a_clone_in_mid_game_goes_on_alike_and_apart(make):
    env = make(SETTINGS)
    env.reset(2)
    env.step([1, 2])
    twin = env.clone()
    finished = plain(twin.run(BOTS))
    assert len(env.steps) == 2
    assert plain(env.run(BOTS)) == finished
    assert twin.info == env.info


def test_our_clone_has_the_seed_in_its_replay_at_once():
    assert croprl_league.make(configuration={"seed": 7}).clone().clone().toJSON()["info"] == {"seed": 7}


def test_a_game_left_alone_is_not_rebuilt_at_each_step(make, replay, monkeypatch):
    monkeypatch.delattr(CropEpisode, "resume")
    assert plain(make(SETTINGS | {"seed": 7}).run(BOTS)) == replay["steps"]


def test_edits_in_mid_game_take_effect(make):
    env = make({"maxMonths": 4})
    env.step([0])
    env.state[0].observation.cash_balance = 123456.0
    assert env.step([0])[0].observation.cash_balance > 100000
    env.configuration.invalidActionPenalty = -7
    assert env.state[0].reward - env.step(["nonsense"])[0].reward > 0
    assert env.state[0].observation.secret.settings.invalidActionPenalty == -7


def test_a_game_cloned_or_put_back_goes_on_alike(make, replay):
    env = make(SETTINGS | {"seed": 7})
    env.reset(2)
    for step in replay["steps"][1:6]:
        env.step([seat["action"] for seat in step])
    assert plain(env.clone().run(BOTS)) == replay["steps"]
    env.steps, env.state = env.steps[:3], env.steps[2]
    assert plain(env.run(BOTS)) == replay["steps"]
