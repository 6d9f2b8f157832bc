import numpy as np
import pytest

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.rl import features
from croprl_league.rl.lookahead import Futures
from croprl_league.runner.bots.bot import load_bots
from croprl_league.runner.bots.snapshots import write_snapshot
from croprl_league.runner.match import play
from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.launcher import Launcher
from croprl_league.runner.results import Match
from croprl_league.sim import names
from tests.rl.support import EXAMPLES, RICH, bot_arguments, game_at, random_game

NO_LUCK = dict.fromkeys(
    [
        "weatherSigma",
        "weatherSigmaRealisation",
        "yieldSigma",
        "marketPriceSigma",
        "demandShockProbability",
        "hypeProbability",
    ],
    0,
)


def futures_at(step, samples=16, seed=0, **options):
    return Futures.from_observation(*bot_arguments(game_at(step, **options), 0), samples, seed)


@pytest.mark.parametrize("settings", [RICH | {"maxMonths": 26}, {"initialCash": 2000}, {"episodeSteps": 30}])
def test_with_no_luck_and_no_neighbours_it_foresees_the_rest_of_the_game(settings):
    moments = [
        (bot_arguments(episode, 0), actions, episode.scores[0])
        for episode, actions in random_game(settings | NO_LUCK, 2, 1, illegal=0.1)
    ]
    for start in range(0, len(moments), 3):
        futures = Futures.from_observation(*moments[start][0])
        rewards = [futures.step([actions])[0, 0] for _, actions, _ in moments[start:-1]]
        assert rewards == [obs.reward for (obs, _), _, _ in moments[start + 1 :]]
        assert futures.done().all()
        assert futures.scores()[0, 0] == moments[-1][2]


def test_every_sample_looks_like_the_real_game_and_is_a_sound_one():
    for episode, _ in random_game({"marketClimate": "random", "hypeProbability": 0.5}, 6, 4):
        obs, config = bot_arguments(episode, 2)
        futures = Futures.from_observation(obs, config, 4, seed=0)
        seen, masks = futures.observe()
        assert (seen[:, 2] == features(obs, config)).all()
        assert np.flatnonzero(masks[0, 2]).tolist() == (obs.legal_actions or [0])
        assert (futures.scores()[:, 2] == episode.scores[2]).all()
        if obs.slots_left > 1 and obs.farms[0].active:  # an illegal move changes nothing, so no guess may show in it
            assert futures.step(np.full((4, 4), 99))[:, 0].tolist() == [-50] * 4


def test_secrets_and_luck_differ_between_samples_and_follow_the_seed():
    futures = futures_at(40)
    assert len(set(futures.games["farms"]["cash"][:, 1])) == 16
    assert len(set(futures.games["farms"]["cash"][:, 0])) == 1
    assert futures.games.tobytes() == futures_at(40).games.tobytes() != futures_at(40, seed=1).games.tobytes()
    futures.roll(until_month=20)
    assert len(set(futures.games["markets"]["spot"][:, 1])) > 8


def test_nothing_is_hidden_before_the_first_step():
    assert (futures_at(0).games["farms"] == game_at(0).games["farms"]).all()


def test_the_age_of_a_peak_is_sampled():
    obs, config = bot_arguments(game_at(40), 0)
    obs.market.hype.MATCHA.update(phase="PEAK", level=1.0)
    ages = Futures.from_observation(obs, config, 200, 0).games["markets"]["months_at_peak"][:, names.MATCHA]
    assert set(ages) == {0, 1, 2, 3}


def test_copies_are_independent_and_share_their_luck():
    futures = futures_at(40, samples=3)
    before, copy, repeated, one = futures.games.tobytes(), futures.copy(), futures.repeat(2), futures[1]
    earned = copy.roll()
    assert copy.done().all()
    np.testing.assert_array_equal(repeated.roll(), np.tile(earned, (2, 1)))
    np.testing.assert_array_equal(one.roll(), earned[1:2])
    assert futures.games.tobytes() == before


def test_rolling_is_stepping_by_the_routine_which_is_legal_and_profitable():
    rolled, stepped, total = futures_at(0, 1, settings={}), futures_at(0, 1, settings={}), 0
    while stepped.games["month"][0] < 30:
        total += stepped.step(stepped.routine_actions())
    np.testing.assert_allclose(rolled.roll(until_month=30), total)
    assert not rolled.games["farms"]["penalties"].any()
    assert futures_at(0, settings={}, players=1).roll().mean() > 10_000


def test_bad_input():
    obs, config = bot_arguments(game_at(3), 0)
    for call, message in [
        (lambda: Futures.from_observation(obs, {}), "two arguments that your bot"),
        (lambda: Futures.from_observation(obs, config, 0), "is 0"),
        (lambda: Futures.from_observation(obs, config, 10**9), "is 1000000000"),
        (lambda: Futures.from_observation(obs, config, 2).step([[0] * 4]), r"shape \(2, 4\)"),
        (lambda: Futures.from_observation(obs, config)[:0], "at least one"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


@pytest.mark.skipif(bool(sandbox_problem()), reason="needs the sandbox")
def test_the_example_plays_in_the_sandbox_and_compiles_nothing_there():
    with Launcher() as launcher:
        bots = load_bots([EXAMPLES / "search_bot.py", "starter"], load_game("croprl"))
        snapshots = tuple(write_snapshot(bot, launcher.workspace) for bot in bots)
        searcher, starter = play(Match("croprl", {}, 1, snapshots, replay=False), launcher).seats
    assert (searcher.status, searcher.log, sum(searcher.illegal.values())) == ("DONE", "", 0)
    assert searcher.score > starter.score
