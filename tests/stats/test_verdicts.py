from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from croprl_league.stats.bradley_terry import rate
from croprl_league.stats.outcomes import Outcomes
from croprl_league.stats.verdicts import is_ahead, sign_flip_chance

DESIGNS = {
    "duel": [(0, 1)],
    "round robin": list(combinations(range(4), 2)),
    "four seats": list(combinations(range(5), 4)),
    "clones": [(0, 1, 0, 1)],
    "gauntlet, challengers": [(0, 2), (0, 3), (1, 2), (1, 3)],
    "gauntlet, challenger and field": [(0, 1), (0, 2)],
}


def games(lineups, seeds, scores):
    bot = np.tile(np.ravel(lineups), seeds)
    entry = np.arange(len(bot))
    return Outcomes(entry // len(lineups[0]), entry // np.size(lineups), bot, scores(bot), bot.max() + 1)


def ahead(outcomes, a=0, b=1):
    return is_ahead(outcomes, rate(outcomes), a, b)


@pytest.mark.parametrize("count", [1, 5, 6, 8, 10, 20, 75])
def test_a_duel_is_the_binomial_test(count):
    for wins in range(count // 2, count + 1):
        record = games([(0, 1)], count, lambda bot, wins=wins: 1.0 * (bot == (np.arange(len(bot)) >= 2 * wins)))
        assert ahead(record) == (stats.binomtest(wins, count).pvalue <= 0.05), wins


def test_the_chance_is_the_count_over_every_choice_of_signs():
    luck = np.random.default_rng(0)
    for _ in range(50):
        leads = luck.integers(-40, 61, luck.integers(1, 10))
        totals = np.array(list(product((1, -1), repeat=len(leads)))) @ leads
        assert sign_flip_chance(leads) == pytest.approx(np.mean(totals >= leads.sum()))


@pytest.mark.parametrize("design", DESIGNS)
def test_a_better_record_never_gives_a_weaker_verdict(design):
    luck = np.random.default_rng(0)
    for seeds in 7, 12, 60:
        outcomes = games(DESIGNS[design], seeds, lambda bot: luck.integers(4, size=len(bot)).astype(float))
        ratings, verdicts = rate(outcomes), []
        for entry in luck.permutation(np.flatnonzero(outcomes.bot == 0)):  # until it has won every game
            outcomes = replace(outcomes, score=np.where(np.arange(len(outcomes.bot)) == entry, 9, outcomes.score))
            verdicts.append(is_ahead(outcomes, ratings, 0, 1))
        assert verdicts == sorted(verdicts) and verdicts[-1]


@pytest.mark.parametrize("design", DESIGNS)
def test_equal_bots_are_seldom_told_apart_even_when_a_seeds_games_agree(design):
    luck, calls = np.random.default_rng(1), []
    blank = games(DESIGNS[design], 15, lambda bot: np.zeros(len(bot)))
    ratings = rate(blank)  # only who met whom is read from them
    for _ in range(400):
        outcomes = replace(blank, score=luck.standard_cauchy((15, 5))[blank.seed, blank.bot])
        calls.append(is_ahead(outcomes, ratings, 0, 1) or is_ahead(outcomes, ratings, 1, 0))
    assert stats.binomtest(sum(calls), len(calls), 0.05, alternative="greater").pvalue > 0.05
