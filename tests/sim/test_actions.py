from itertools import pairwise

import pytest

from tests.farming import Match, calm, erratic

# What a refused action may change.
BOOKKEEPING = {"step", "current_step", "slots_left", "reward", "total_penalties", "last_action_error"}


@pytest.mark.parametrize(
    ("cash", "before", "action", "reason"),
    [
        (10000, ["PLANT_CORN"], "PLANT_WHEAT", "a crop already stands"),
        (799.99, [], "PLANT_CORN", "cash does not cover"),
        (10000, [], "IRRIGATE", "no crop stands"),
        (1099, ["PLANT_CORN"], "IRRIGATE", "cash does not cover"),
        (399, [], "FERTILIZE", "cash does not cover"),
        (10000, [], "HARVEST_SELL", "no crop stands"),
        (10000, [], "HARVEST_STORE", "no crop stands"),
        (10000, ["PLANT_CORN"], "HARVEST_SELL", "planted this month"),
        (10000, ["PLANT_CORN"], "HARVEST_STORE", "planted this month"),
        (10000, [], "SELL_INVENTORY", "store is empty"),
        (10000, ["TAKE_LOAN"], "TAKE_LOAN", "already have a loan"),
        (10000, [], "REPAY_LOAN", "no debt"),
        (399, ["TAKE_LOAN", "FERTILIZE"], "REPAY_LOAN", "cash does not cover"),
        (10000, ["POST_MESSAGE"] * 2, "POST_MESSAGE", "already posted 2 times"),
        (10000, [], None, "Could not read the action None"),
        (10000, [], 15, "Could not read the action 15"),
    ],
)
def test_a_refused_action_costs_a_slot_and_the_penalty_and_nothing_else(cash, before, action, reason):
    match = calm(initialCash=cash)
    for earlier in before:
        assert match.step(earlier).last_action_error is None
    old, new = match.seen(), match.step(action)
    assert {key for key in new if new[key] != old[key]} <= BOOKKEEPING
    assert (new.reward, new.slots_left) == (-50, old.slots_left - 1)
    assert reason in new.last_action_error
    assert match.wait().last_action_error is None


def test_the_opening_legal_actions_depend_on_cash():
    assert calm().seen().legal_actions == [0, 1, 2, 3, 5, 9, 11, 12, 13, 14]
    assert calm(initialCash=500).seen().legal_actions == [0, 2, 3, 5, 9, 11]


@pytest.mark.parametrize("seed", range(3))
def test_an_action_is_refused_exactly_when_it_is_not_listed(seed):
    bots = [erratic((seed, seat)) for seat in range(4)]
    history = Match(4, seed).play(bots)
    for seat, bot in enumerate(bots):
        for old, new in pairwise(history):
            if not old[seat].done:
                assert (bot(old[seat]) in old[seat].legal_actions) == (new[seat].last_action_error is None)
