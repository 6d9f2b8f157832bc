from collections import Counter, defaultdict
from itertools import combinations, islice

import pytest

from croprl_league.errors import InputError
from croprl_league.league.conditions import choose_conditions
from croprl_league.league.pairing.balanced import balanced_lineups
from croprl_league.league.pairing.schedule import PairedGames, RoundRobin


def meetings(lineups):
    return Counter(pair for lineup in lineups for pair in combinations(sorted(lineup), 2))


def spread(counts):
    return max(counts.values()) - min(counts.values())


@pytest.mark.parametrize(("bots", "players", "episodes"), [(50, 4, 1), (50, 4, 5), (11, 4, 3), (30, 8, 4)])
def test_in_a_large_field_every_pair_meets_about_equally(bots, players, episodes):
    schedule = RoundRobin(choose_conditions(players=players, seed=1), bots, episodes)
    fixtures = list(schedule)
    met = meetings(one.seats for one in fixtures)
    assert [one.number for one in fixtures] == list(range(1, len(schedule) + 1))
    assert len(schedule) <= 500 * episodes
    assert all(len(set(one.seats)) == players for one in fixtures)
    assert len(met) == bots * (bots - 1) // 2 and spread(met) <= 4
    assert spread(Counter(bot for one in fixtures for bot in one.seats)) <= 3
    assert len({(one.seed, bot) for one in fixtures for bot in one.seats}) == bots * episodes
    assert fixtures == list(RoundRobin(choose_conditions(players=players, seed=1), bots, episodes))


@pytest.mark.parametrize(("bots", "players", "lineups"), [(8, 4, 70), (50, 2, 1225), (300, 1, 300)])
def test_all_lineups_play_where_nothing_smaller_would_do(bots, players, lineups):
    assert len({one.seats for one in RoundRobin(choose_conditions(players=players), bots, 1)}) == lineups


def test_one_groups_bots_never_share_a_table():
    teams = ["big"] * 5 + [f"team {n // 2}" for n in range(14)]
    lineups = list(islice(balanced_lineups(teams, 4, seed=3), 300))
    assert all(len({teams[bot] for bot in lineup}) == 4 for lineup in lineups)
    assert len(meetings(lineups)) == sum(a != b for a, b in combinations(teams, 2))
    assert len({(seat, bot) for lineup in lineups for seat, bot in enumerate(lineup)}) == 4 * len(teams)


def test_too_few_groups_are_refused():
    with pytest.raises(InputError, match="4 separate entrants, and there are 3"):
        next(balanced_lineups("aabbcc", 4, seed=0))


@pytest.mark.parametrize(("field", "players"), [(6, 4), (3, 4), (2, 4), (1, 8), (4, 2), (0, 1)])
def test_a_pair_of_games_differs_only_in_the_contender(field, players):
    conditions = choose_conditions(players=players, climates=["standard", "glut"], seed=5)
    fixtures = list(PairedGames(conditions, 2 + field, 96))
    seen = defaultdict(set)
    for new, old in zip(fixtures[::2], fixtures[1::2], strict=True):
        assert (new.seed, new.climate, len(new.seats)) == (old.seed, old.climate, players)
        assert [(a, b) for a, b in zip(new.seats, old.seats, strict=True) if a != b or a < 2] == [(0, 1)]
        seen[new.climate] |= {("seat", new.seats.index(0)), *new.seats}
    assert len({one.seed for one in fixtures}) == 96
    assert [len(things) for things in seen.values()] == [players + 1 + field] * 2


def test_opponents_are_not_tied_to_climates():
    conditions = choose_conditions(players=4, climates=["standard", "glut"], seed=5)
    fixtures = list(PairedGames(conditions, 4, 40))
    assert len({(one.climate, tuple(sorted(one.seats))) for one in fixtures[::2]}) == 4
