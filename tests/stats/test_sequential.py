import numpy as np
import pytest
from scipy import integrate, stats

from croprl_league.stats.sequential import confidence_sequence, decide

NOISES = {
    "normal": lambda luck, n: luck.normal(size=n),
    "heavy tails": lambda luck, n: luck.standard_t(2.5, n),
    "mostly zero": lambda luck, n: luck.normal(size=n) * (luck.random(n) < 0.05),
    "win or lose": lambda luck, n: luck.choice([-1.0, 1.0], n),
    "skewed": lambda luck, n: luck.exponential(size=n) - 1,
    "rare loss": lambda luck, n: 0.05 - (luck.random(n) < 0.05),
}


@pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)
def test_looking_after_every_pair_finds_a_difference_between_equals_under_five_percent_of_the_time(noise):
    luck, wrong = np.random.default_rng(0), []
    for _ in range(500):
        old = luck.normal(30_000, 8000, 1000)
        difference, radius = confidence_sequence(old + 3000 * noise(luck, 1000), old)
        wrong.append((abs(difference) > radius)[19:].any())
    assert np.mean(wrong) <= 0.05


def test_at_the_intervals_end_the_t_tests_bayes_factor_is_twenty():
    new, old = np.random.default_rng(1).normal(5000, 1000, (2, 30))
    radius = confidence_sequence(new, old)[1][-1]
    squares = 30 * np.var(new - old) + np.var(new) + np.var(old)  # with the imagined pair
    t, prior = radius / np.sqrt(squares / 29 / 30), stats.norm(scale=2**-0.5)
    mixed, _ = integrate.quad(lambda effect: stats.nct.pdf(t, 29, effect * 30**0.5) * prior.pdf(effect), -2, 3)
    assert mixed / stats.t.pdf(t, 29) == pytest.approx(20, rel=1e-4)


def test_pairing_sees_a_gain_far_below_the_spread_of_scores():
    luck = np.random.default_rng(2)
    old = luck.normal(30_000, 8000, 200)
    difference, radius = confidence_sequence(old + luck.normal(300, 500, 200), old)
    assert decide(difference[-1], radius[-1], margin=0) == "better"


def test_a_short_run_of_equal_games_proves_nothing():
    old = np.random.default_rng(3).normal(30_000, 8000, 300)
    difference, radius = confidence_sequence(old, old)
    assert np.isinf(radius[0])
    assert [decide(difference[n], radius[n], margin=600) for n in (20, 299)] == ["undecided", "same"]


@pytest.mark.parametrize(
    ("difference", "radius", "verdict"),
    [(5, 4, "better"), (-5, 4, "worse"), (2, 7, "same"), (-4, 7, "undecided"), (0, np.inf, "undecided")],
)
def test_verdicts_with_a_margin_of_ten(difference, radius, verdict):
    assert decide(difference, radius, margin=10) == verdict
