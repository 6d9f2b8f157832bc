"""The page of a person who is playing holds only what their seat may see."""

import json

import pytest

from croprl_league.web.human.seat_view import seen_from
from tests.farming import Match, calm, erratic, plain

SEED = 123456789012


@pytest.mark.parametrize("seat", [0, 1])
def test_what_a_rival_does_in_secret_changes_nothing_that_is_sent(seat):
    def sent(secrets, failure):
        match, steps = calm(2, actionSlots=16), []
        for action in ["PLANT_CORN", "WAIT", *secrets]:
            match.step(*(["FERTILIZE", action] if action != "WAIT" else [])[:: -1 if seat else 1])
            steps.append(plain(seen_from(match.episode, seat)))
        match.step(failures={1 - seat: failure})
        return [*steps, plain(seen_from(match.episode, seat))]

    one = sent(["IRRIGATE", "HARVEST_STORE", "TAKE_LOAN", "FERTILIZE"], "ERROR")
    assert one == sent(["dance", "HARVEST_SELL", "SELL_INVENTORY", "REPAY_LOAN"], "TIMEOUT")


@pytest.mark.parametrize("seat", [0, 2])
def test_it_is_the_seats_whole_observation_with_no_seed_rain_or_shock(seat):
    match = Match(3, SEED, maxMonths=20, demandShockProbability=1, initialCash=10**5)
    while match.running:
        entries = seen_from(match.episode, seat)
        assert entries[0]["observation"] | entries[seat]["observation"] == match.episode.observation(seat)
        assert not any(secret in json.dumps(entries) for secret in (str(SEED), '"rain"', "shock", "months_at_peak"))
        match.step(*(erratic(one)(match.seen(one)) for one in range(3)))
