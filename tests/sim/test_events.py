"""The recorded events are what happened."""

from collections import Counter

from pytest import approx

from croprl_league.sim.events import EVENT_VALUES
from tests.farming import CROPS, Match, calm, erratic


def told(match, seat=0):
    return match.episode.state()[seat]["info"].get("events", [])


def village(match):
    return match.episode.state()[0]["info"].get("village_events", [])


def test_a_game_opens_with_its_crops_and_a_quiet_step_tells_nothing():
    match = calm(2)
    assert village(match) == [{"kind": "opened", "crops": list(CROPS)}]
    match.step("FERTILIZE")
    assert [seat["info"] for seat in match.episode.state()] == [{}, {}]


def test_a_sale_in_a_months_last_step_is_told_though_no_observation_shows_it_queued():
    curve = {"I0": 12, "T": 8, "above_func": "linear", "above_target": 0.3}
    match = calm(4, actionSlots=1, marketParams={"CORN": curve})
    match.grow("CORN", 3)
    match.step("HARVEST_SELL", "HARVEST_STORE", "HARVEST_SELL", "HARVEST_SELL")
    corn, price = {"crop": "CORN", "tons": 8}, approx(660)  # the example in RULES.md
    assert told(match, 3) == [
        {"kind": "harvested", **corn},
        {"kind": "queued", **corn},
        {"kind": "sold", **corn, "price": price},
    ]
    assert told(match, 1) == [{"kind": "harvested", **corn}, {"kind": "stored", **corn}]
    assert village(match) == [
        {"kind": "month_ended", "rain": 1},
        {"kind": "cleared", "crop": "CORN", "tons": 24, "price": price, "spot": 1200, "backlog": 0},
    ]


def test_rot_and_spoilage_are_told_once_when_they_begin():
    match = calm(2, maxStorageAge=2)
    match.grow("WHEAT", 3)
    match.step("HARVEST_STORE")
    months = [match.wait() and told(match, 0) + told(match, 1) for _ in range(4)]
    spoiled = {"kind": "spoiled", "crop": "WHEAT", "tons": 5, "spot": 800}
    assert months == [[{"kind": "rotting", "crop": "WHEAT"}], [], [spoiled], []]


def test_refusals_posts_failures_and_bankruptcy_are_told_to_their_own_seats():
    match = calm(3, initialCash=0)
    error = match.step("IRRIGATE", "POST_MESSAGE", failures={2: "TIMEOUT"}).last_action_error
    assert [told(match, seat) for seat in range(3)] == [
        [{"kind": "refused", "reason": "no_crop", "message": error}],
        [{"kind": "posted", "text": "HOLDING NOTHING"}],
        [{"kind": "forfeited", "status": "TIMEOUT"}],
    ]
    match.wait(2)
    assert [told(match, seat) for seat in range(3)] == [[{"kind": "bankrupt", "cash": -400}]] * 2 + [[]]


def test_in_any_game_the_events_add_up_to_what_the_farms_and_the_market_show():
    kinds = set()
    for seed, cash in enumerate([3000, 10**5, 10**6]):
        match = Match(8, seed, initialCash=cash, maxMonths=40, maxStorageAge=1, hypeProbability=0.3, storageLoss=0)
        bots, revenue, held = [erratic(f"{seed} {seat}") for seat in range(8)], Counter(), Counter()
        while match.running:
            match.step(*(None if (seen := match.seen(seat)).done else bot(seen) for seat, bot in enumerate(bots)))
            world, sold = match.seen(), Counter()
            for seat in range(8):
                for event in told(match, seat):
                    kinds.add(event["kind"])
                    held[seat] += event.get("tons", 0) * {"harvested": 1, "sold": -1, "spoiled": -1}.get(
                        event["kind"], 0
                    )
                    if event["kind"] == "sold":
                        sold[event["crop"]] += event["tons"]
                        revenue[seat, event["crop"]] += event["tons"] * event["price"]
                seen = match.seen(seat)
                assert held[seat] == approx(seen.stored_amount + sum(seen.queued_tons.values()), abs=1e-9)
            for event in village(match):
                kinds.add(event["kind"])
                if event["kind"] == "cleared":
                    assert world.market.last_clearing[event["crop"]] == {key: event[key] for key in ("price", "tons")}
                    assert sold.pop(event["crop"]) == approx(event["tons"])
                elif event["kind"] == "hype":
                    assert world.market.hype[event["crop"]].phase == event["phase"]
                elif event["kind"] == "shock":
                    assert 0.3 <= abs(event["change"]) <= 0.6
            assert not sold
        for seat in range(8):
            cash_lines = match.episode.accounts(seat)["cash"]
            assert [revenue[seat, crop] for crop in CROPS] == approx([cash_lines[f"sold_{c.lower()}"] for c in CROPS])
    assert kinds == set(EVENT_VALUES) | {"posted"}
