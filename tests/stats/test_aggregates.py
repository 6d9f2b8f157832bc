import numpy as np
import pytest
from scipy import stats

from croprl_league.stats.aggregates import gini, interquartile_mean, stratified_interval


def test_the_interquartile_mean_is_the_trimmed_mean():
    scores = np.random.default_rng(0).standard_cauchy((5, 24))
    np.testing.assert_allclose(interquartile_mean(scores), stats.trim_mean(scores, 0.25, axis=1))
    assert interquartile_mean(np.array([100.0, 1, 2, 4, -100])) == pytest.approx((0.75 * 1 + 2 + 0.75 * 4) / 2.5)


@pytest.mark.parametrize(("tasks", "seeds", "least"), [(21, 8, 0.9), (5, 3, 0.85)])
def test_the_interval_covers_the_truth_and_ignores_gaps_between_tasks(tasks, seeds, least):
    dice, levels = np.random.default_rng(0), np.linspace(0.4, 1, tasks)[:, None]  # so the truth is 0.7
    intervals = np.array([stratified_interval(levels + 0.1 * dice.normal(size=(tasks, seeds))) for _ in range(100)])
    assert least <= ((intervals[:, 0] < 0.7) & (intervals[:, 1] > 0.7)).mean() < 1
    assert np.ptp(stratified_interval(np.repeat(levels, seeds, axis=1))) == pytest.approx(0)


def test_gini():
    villages = np.array([[5.0, 5, 5, 5], [0, 0, 0, 9], [1, 2, 3, 4], [0, 0, 0, 0]])
    assert gini(villages).tolist() == pytest.approx([0, 0.75, 0.25, 0])
