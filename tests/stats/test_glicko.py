import math
import random

import numpy as np
import pytest

from benchmarks import ladder as simulated
from croprl_league.league.pairing.ladder import Contender, draw_table
from croprl_league.stats.glicko import Skill, rate, refit


def test_glickmans_worked_example():
    """From "The Glicko system": 1500 ± 200 beats 1400, and loses to 1550 and 1700, which leaves 1464 ± 151.4."""
    own = Skill(1500, 200)
    games = (Skill(1400, 30), 1), (Skill(1550, 100), 0), (Skill(1700, 300), 0)
    # His period rates all three from one start, so the games' precisions and pulls add up.
    after = [rate([own, other], [won, 0.5])[0] for other, won in games]
    precision = sum(one.deviation**-2 for one in after) - 2 * own.deviation**-2
    pull = sum((one.rating - own.rating) / one.deviation**2 for one in after)
    assert (round(own.rating + pull / precision), round(precision**-0.5, 1)) == (1464, 151.4)


def test_a_refit_finds_the_odds():
    first, second = refit([Skill(), Skill()], np.array([[0, 1, 10_000.0], [1, 0, 1000.0]]), seats=2)
    assert first.rating - second.rating == pytest.approx(400, abs=0.5)  # ten to one
    assert first.rating + second.rating == pytest.approx(3000, abs=0.5)


def test_anchors_hold_the_scale_when_stronger_bots_arrive():
    """Each bot beats the one before it ten to one, which is 400 points."""
    chain = np.array([row for bot in range(5) for row in ([bot + 1, bot, 10_000.0], [bot, bot + 1, 1000.0])])
    before = refit([Skill()] * 3, chain[:4], seats=2, anchors=[0, 1])
    after = refit([*before, *[Skill()] * 3], chain, seats=2, anchors=[0, 1])
    for skills in before, after:
        assert [skill.rating for skill in skills[:3]] == pytest.approx([1300, 1700, 2100], abs=3)


def test_an_unbeaten_bot_stays_finite():
    assert all(math.isfinite(sum(skill)) for skill in refit([Skill(), Skill()], np.array([[0, 1, 1e6]]), seats=4))


def test_tables_are_of_near_ratings_and_never_of_teammates():
    chance = random.Random(1)
    field = [Contender(bot, bot // 2, Skill(30 * bot, 20), 500) for bot in range(100)]
    drawn = [draw_table(field, 4, 100, chance) for _ in range(300)]
    assert all(len({one.side for one in table}) == 4 for table in drawn)
    assert np.mean([np.ptp([one.bot for one in table]) for table in drawn]) < 20  # at random it is 60


def test_the_uncertain_play_more():
    chance = random.Random(2)
    field = [Contender(bot, bot, Skill(1500, 200 if bot == 0 else 20), 500) for bot in range(50)]
    field += [Contender(bot, bot, Skill(2500, 20), 5000) for bot in range(50, 53)]
    seated = [one.bot for _ in range(500) for one in draw_table(field, 2, 100, chance)]
    assert seated.count(0) > 2 * max(map(seated.count, range(1, 50)))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("settle_games", [10, 100, 1000])
def test_the_leader_plays_at_least_the_median(seed, settle_games):
    chance = random.Random(seed)
    league = simulated.Simulation([chance.gauss(0, 500) for _ in range(14)])
    for _ in range(600):
        league.play(lambda field, chance: draw_table(field, 4, settle_games, chance), chance)
    leader = max(league.field, key=lambda one: one.skill.rating)
    assert leader.games >= np.median([one.games for one in league.field])


def test_a_newcomer_settles_in_under_half_the_games_of_random_pairing():
    chance = random.Random(3)
    league = simulated.settled_league(500, chance, games=2500)
    assert league.coverage() > 0.8
    ladder, at_random = (
        np.median(
            [simulated.time_to_stable(league, x, pairing, chance).league_games for x in (-600, -200, 0, 300, 700)]
        )
        for pairing in (simulated.ladder, simulated.at_random)
    )
    assert ladder < at_random / 2
