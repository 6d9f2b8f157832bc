import numpy as np
import pytest

from croprl_league.paths import BUNDLED
from croprl_league.rl import FEATURE_NAMES, BatchEnv, features
from croprl_league.rl.compiled.layout import FORUM_GROUPS, GROUPS
from croprl_league.rl.envs.steps import observe
from tests.rl.support import RICH, bot_arguments, game_at, random_game

EXTREME = {
    "initialCash": 1e9,
    "loanChunk": 1e9,
    "inflationRate": 1,
    "baseInterestRate": 2,
    "cropParams": {"CORN": {"baseYieldTons": 1e6, "optimalWaterLevel": 0.01, "growthMonths": 1}},
    "marketParams": {"CORN": {"base": 1e9, "T": 0.01, "I0": 1e9, "below_target": 1000, "above_target": 1000}},
}


@pytest.mark.parametrize(
    ("settings", "players"),
    [(RICH | {"hypeProbability": 0.5}, 4), ({"marketClimate": "random"}, 8), ({"episodeSteps": 31}, 1), (EXTREME, 2)],
)
def test_a_bot_can_compute_the_vector_and_mask_so_they_hold_no_secret(settings, players):
    env = BatchEnv(1, players, settings)
    seen, info = env.reset(seed=3)
    for episode, actions in random_game(settings, 3, players, illegal=0.05):
        seen = seen if actions else info["final_obs"]
        assert seen.dtype == np.float32
        for seat in range(players):
            obs, config = bot_arguments(episode, seat)
            np.testing.assert_array_equal(seen[0, seat], features(obs, config))
            assert env.single_observation_space.contains(seen[0, seat])
            if actions:
                assert np.flatnonzero(info["action_mask"][0, seat]).tolist() == (obs.legal_actions or [0])
        if actions:
            seen, *_, info = env.step([actions])


def test_changing_a_neighbours_secrets_changes_nothing():
    games = game_at(50).games
    before = observe(games)[0]
    for field in "cash", "debt", "nitrogen", "water", "health", "stored_tons", "queued":
        games["farms"][field][0, 1] += 0.25
    games["key"] += 1
    games["markets"]["months_at_peak"] += 1
    after = observe(games)[0]
    np.testing.assert_array_equal(after[0, 0], before[0, 0])
    assert (after[0, 1] != before[0, 1]).any()


def test_values_are_as_documented():
    corn = {"I0": 12, "below_func": "linear", "below_target": 0.1, "above_func": "sq", "above_target": 0.4}
    env = BatchEnv(1, 3, {"marketParams": {"CORN": corn}})
    env.reset(seed=0)
    seen = dict(zip(FEATURE_NAMES, env.step([[2, 1, 1]])[0][0, 0].tolist(), strict=True))
    expected = {
        "month.1": 1,
        "slots_left": 3 / 4,
        "base.CORN": 1200 * 8 / 4 / 2000 - 1,
        "capacity.CORN": 12 / 16,
        "above_shape.CORN": 1,
        "one_seller.CORN": 2 * 0.1 * 4 / 8,
        "two_sellers.CORN": -2 * 0.4 * 16 / 64,
        "neighbours": 2 / 4,
        "growers.CORN.3": 2 / 2,
        "growers.WHEAT.3": 0,
        "crop.WHEAT": 1,
        "cash": 9500 / 19500,
    }
    assert {name: seen[name] for name in expected} == pytest.approx(expected)


def test_every_feature_varies_and_is_well_scaled():
    env, rng, rows = BatchEnv(32, 4, {"marketClimate": "random"}), np.random.default_rng(0), []
    _, info = env.reset(seed=0)
    for _ in range(250):
        seen, *_, info = env.step((rng.random((32, 4, 15)) * info["action_mask"]).argmax(-1))
        rows.append(seen.reshape(-1, len(FEATURE_NAMES)))
    rows = np.concatenate(rows)
    assert np.sqrt((rows**2).mean(0)).max() < 2
    constant = [name for name, spread in zip(FEATURE_NAMES, np.ptp(rows, axis=0), strict=True) if not spread]
    assert all(name.startswith(("capacity", "growers")) for name in constant)  # random play seldom lets a crop ripen


def test_the_manual_lists_the_features():
    manual, start = (BUNDLED / "docs/training.md").read_text(encoding="utf-8"), 0
    for name, (places, meaning) in (GROUPS | FORUM_GROUPS).items():
        assert f"| {start} | {len(places)} | `{name}` | {meaning} |" in manual
        start += len(places)
