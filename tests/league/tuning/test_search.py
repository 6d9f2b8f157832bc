"""The search on made-up games, whose best values are known."""

import math

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from croprl_league.league.tuning.merits import merits
from croprl_league.league.tuning.search.effects import effects
from croprl_league.league.tuning.search.rounds import Search
from croprl_league.league.tuning.space import Choice, Range

X, Y = Range("X", 0.1, 0.0, 1.0), Range("Y", 0.5, 0.0, 1.0)
MIXED = [X, Range("RATE", 1.0, 1e-4, 10.0, log=True), Range("N", 2, 0, 9, True), Choice("MODE", "a", list("abcd"))]


def searched(space, truth, budget, noise=0.0, seed=0):
    """A seed's luck is a hundred times a candidate's own."""
    search, luck, rounds = Search(space, budget, seed), np.random.default_rng(seed), []
    with threadpool_limits(1):
        while played := search.ask():
            exact = [np.array([truth(**values) for values in table]) for table in played.tables]
            search.tell(played, [one + luck.normal(0, 100 * noise) + luck.normal(0, noise, len(one)) for one in exact])
            rounds.append(played)
    return search, rounds


def mixed(X, RATE, N, MODE):
    return -10 * (X - 0.7) ** 2 - 0.5 * (math.log10(RATE) + 2) ** 2 - 0.3 * abs(N - 6) + (MODE == "c")


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_it_finds_floats_logs_whole_numbers_and_choices_at_any_scale(scale):
    best = searched(MIXED, lambda **values: scale * mixed(**values), 320, noise=0.1 * scale)[0].leader
    assert best["X"] == pytest.approx(0.7, abs=0.08) and 0.004 < best["RATE"] < 0.025
    assert (best["N"], best["MODE"]) == (6, "c")


@pytest.mark.parametrize(
    ("truth", "least"),
    [
        pytest.param(lambda X, Y: -((X - 0.83) ** 2) - (Y - 0.2) ** 2, -0.002, id="a bowl"),
        pytest.param(lambda X, Y: X if X < 0.6 else -10, 0.45, id="a cliff"),
        pytest.param(lambda X, Y: float(0.8 < X < 0.9), 1, id="a distant plateau"),
        pytest.param(lambda X, Y: X + Y - 10 * (X - Y) ** 2, 1.8, id="a ridge"),
        pytest.param(lambda X, Y: max(0.5 - 3 * abs(X - 0.1), 1 - 3 * abs(X - 0.8)), 0.85, id="a second peak"),
    ],
)
def test_it_copes_with_awkward_shapes(truth, least):
    for seed in range(2):
        assert truth(**searched([X, Y], truth, 240, seed=seed)[0].leader) >= least


def test_poor_values_are_dropped_and_good_ones_play_on():
    _, rounds = searched([Choice("MODE", "a", list("abcdef"))], lambda MODE: "adbfce".index(MODE), 160, noise=0.3)
    late = [values["MODE"] for played in rounds[5:] for heat in played.heats for values in heat]
    heats = [heat for played in rounds[5:] for heat in played.heats]
    assert late.count("e") == len(heats) and late.count("a") < 0.3 * len(heats)
    assert all(2 <= len({values["MODE"] for values in heat}) == len(heat) for heat in heats)


def test_values_that_change_nothing_stay_as_they_were():
    space = [Range("X", 0.123456, 0.0, 1.0), *MIXED[1:]]
    assert searched(space, lambda **_: 7.0, 48)[0].leader == {"X": 0.123456, "RATE": 1.0, "N": 2, "MODE": "a"}


def test_effects_trace_the_true_curves():
    search, _ = searched([X, Y], lambda X, Y: -4 * (X - 0.5) ** 2, 320, noise=0.1)
    found = effects(search)
    assert all(one.gain == pytest.approx(-4 * (one.value - 0.5) ** 2, abs=0.15) for one in found["X"][10:-10])
    assert max(abs(one.gain) for one in found["Y"]) < 0.2
    assert np.mean([one.low <= 0 <= one.high for one in found["Y"]]) > 0.8


def test_a_large_budget_is_spent_on_more_seeds_and_never_overspent():
    search = Search([X], 100_001, 0)
    assert search.ask().seeds > 1
    search.games = 99_990
    assert search.ask().games <= 8
    search.games = 99_998
    assert search.ask() is None


def test_placing_outranks_margins_and_a_forfeit_is_worst():
    tables = [[11, 10], [100, 100], [900, 901], [0, 900], [None, 10]]
    assert merits(tables, 0, "placing").argsort()[::-1].tolist() == [0, 1, 2, 3, 4]
    assert merits(tables, 0, "score").argsort()[::-1].tolist() == [2, 1, 0, 3, 4]
