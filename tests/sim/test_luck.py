import numpy as np
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms
from pytest import approx

from croprl_league.config.packing import unopened_game
from croprl_league.sim import chacha, engine, luck, names
from tests.farming import CROPS, Match, calm, erratic, idle, rain

GAMES = 5000
CLAMPED_SPREAD = 0.9975  # of a unit Gaussian clamped to ±3


def reference_block(key, counter, stream):
    nonce = np.array([counter, stream, 0, 0], "<u4").tobytes()
    return Cipher(algorithms.ChaCha20(key, nonce), mode=None).encryptor().update(bytes(64))


def many_games(*actions, **settings):
    """One calm game for each of many seeds, after these actions."""
    games = unopened_game(calm(**settings).episode.configuration, players=1).repeat(GAMES)
    engine.open_games(games, np.arange(GAMES))
    for action in actions:
        engine.step_games(games, np.full((GAMES, 1), action))
    return games


def assert_clamped_gaussian(draws, sigma):
    draws = draws / sigma
    assert (draws.mean(), draws.std()) == approx((0, CLAMPED_SPREAD), abs=0.04)
    assert (abs(draws) < 1).mean() == approx(0.683, abs=0.025)
    assert (draws.min(), draws.max()) == approx((-3, 3))


@pytest.mark.parametrize(("counter", "stream"), [(0, 0), (1, 2), (1200, 1), (2**32 - 5, 2**32 - 2)])
def test_blocks_are_chacha20(counter, stream):
    key, blocks = np.random.default_rng(counter).bytes(32), np.ones((16, 8), "<u4")
    chacha.fill_blocks(np.frombuffer(key, "<u4"), counter, stream, blocks)
    expected = [reference_block(key, counter + month, stream + other) for other in (0, 1) for month in range(4)]
    assert [block.tobytes() for block in blocks.T] == expected


@pytest.mark.parametrize("seed", [0, 7, 2**32, 2**53 - 1])
def test_the_compiled_game_draws_chacha20_under_a_hash_of_the_whole_seed(seed):
    match = Match(seed=seed)
    key, game = reference_block(seed.to_bytes(32, "little"), 0, luck.KEY_STREAM)[:32], match.episode.games[0]
    for month in range(10):
        assert game["draws"][:, game["block"]].tobytes() == reference_block(key, month, luck.MONTH_STREAM)
        match.wait()


def test_a_new_seed_replaces_the_luck_that_was_drawn_ahead():
    matches = Match(seed=1), Match(seed=2)
    engine.reseed_games(matches[0].episode.games, np.array([2]))
    assert matches[0].wait().expected_rainfall == matches[1].wait().expected_rainfall


def test_forecast_noise():
    games = many_games(weatherSigma=0.15, weatherSeasonalBaselines=rain(0.5))
    assert_clamped_gaussian(games["forecast"] - 0.5, 0.15)


def test_rain_noise():
    games = many_games(names.WAIT, weatherSigmaRealisation=0.05, weatherSeasonalBaselines=rain(0.3))
    assert_clamped_gaussian(games["farms"]["water"][:, 0] - 0.3, 0.05)


def test_forecast_and_rain_stay_between_zero_and_one():
    forecasts = many_games(weatherSigma=1, weatherSeasonalBaselines=rain(0.5))["forecast"]
    assert (forecasts.min(), forecasts.max()) == (0, 1)
    thirsty = {"CORN": {"waterUtilised": 1}}
    water = many_games(1, names.WAIT, weatherSigmaRealisation=1, cropParams=thirsty)["farms"]["water"][:, 0]
    assert water.max() == approx(0.2)


@pytest.mark.parametrize("months", [0, 1])
def test_price_noise_is_independent_between_crops(months):
    def spots(months):
        games = many_games(*[names.WAIT] * months, marketPriceSigma=0.05, priceReversionSpeed=0)
        return games["markets"]["spot"][:, 1:]

    moves = spots(months) / (spots(0) if months else [1200, 800, 500, 2500, 1800, 1200]) - 1
    assert_clamped_gaussian(moves, 0.05)
    assert np.corrcoef(moves.T) == approx(np.eye(6), abs=0.05)


def test_harvest_noise_which_never_makes_a_harvest_negative():
    def harvests(sigma):
        return many_games(2, 0, 0, 0, names.HARVEST_SELL, yieldSigma=sigma)["farms"]["queued"][:, 0, names.WHEAT]

    assert_clamped_gaussian(harvests(0.1) / 5 - 1, 0.1)
    assert harvests(1).min() == 0


def test_a_shock_moves_one_crop_by_thirty_to_sixty_percent():
    # Prices start high, so that no fall is clipped.
    high = {"marketSeasonalMultipliers": [1.5] * 12, "demandShockProbability": 0.5}
    moves = (many_games(0, **high)["markets"]["spot"][:, 1:] / many_games(**high)["markets"]["spot"][:, 1:]) - 1
    assert (moves != 0).sum(axis=1).max() == 1
    assert (moves != 0).mean(axis=0) == approx([0.5 / 6] * 6, abs=0.015)
    shocks = moves[moves != 0]
    assert (abs(shocks).min(), abs(shocks).mean(), abs(shocks).max()) == approx((0.3, 0.45, 0.6), abs=0.01)
    assert (shocks > 0).mean() == approx(0.5, abs=0.04)


def test_hype_starts_with_its_probability_and_only_for_the_last_three_crops():
    phases = many_games(names.WAIT, hypeProbability=0.2)["markets"]["hype_phase"][:, 1:]
    assert (phases == names.BUILDING).mean(axis=0) == approx([0, 0, 0, 0.2, 0.2, 0.2], abs=0.02)


def test_weather_and_prices_do_not_depend_on_play():
    def world(bots):
        history = Match(len(bots), initialCash=1e6, hypeProbability=0).play(bots)
        keys = ["expected_rainfall", *(f"market_price_crop_{crop}" for crop in range(1, 7))]
        return {step[0].months_elapsed: [step[0][key] for key in keys] for step in history}

    alone = world([idle])
    assert len(alone) == 60
    assert world([erratic(seat) for seat in range(5)]) == alone


def test_harvest_luck_depends_only_on_the_month_and_the_crop():
    def measured(crop, planted, harvested, players=1):
        match = calm(players, yieldSigma=0.1)
        match.wait(planted)
        potential = match.grow(crop, harvested - planted).expected_yield_potential
        if players > 1:
            match.step("FERTILIZE", "HARVEST_STORE")
        match.step(*["HARVEST_SELL"] * players)
        full_tons = match.episode.configuration["cropParams"][crop]["baseYieldTons"]
        return round(match.seen(players - 1).queued_tons[crop] / potential / full_tons, 9)

    assert measured("CORN", 1, 5) == measured("CORN", 3, 5) == measured("CORN", 2, 5, players=3)
    assert len({measured(crop, 3, month) for crop in CROPS for month in (4, 5)}) == 12
