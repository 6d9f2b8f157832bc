"""Each bot does what it says it does."""

import re

import pytest

from benchmarks.balance.games import GAME, bot, play_once, scores
from benchmarks.balance.variations import acting, muted, no_hype, seeing
from croprl_league.sim import names

TWO_YEARS = {"maxMonths": 24}


def recorded(player):
    """The player, and a list that fills with its (observation, action) pairs."""
    log = []

    def note(action, obs, config):
        log.append((obs, action))
        return action

    return acting(player, note), log


def bookings(log):
    for obs, action in log:
        if isinstance(action, dict):
            for crop, tons, month in re.findall(r"SELL (\w+) (\S+) MONTH (\d+)", action["forum_message"]):
                yield obs, crop, float(tons), int(month)


def sales(log):
    for obs, action in log:
        if action == names.HARVEST_SELL:
            yield names.CROP_NAMES[obs.active_crop_type], obs.months_elapsed
        elif action in (names.SELL_INVENTORY, names.HARVEST_STORE) and obs.stored_crop_type:
            yield names.CROP_NAMES[obs.stored_crop_type], obs.months_elapsed


def test_the_ladder_is_in_order():
    means = scores([bot(name) for name in ("champion", "baseline", "starter", "random")], range(4)).mean(axis=1)
    assert list(means) == sorted(means, reverse=True)


@pytest.mark.parametrize("climate", GAME.climates)
def test_calendar_and_monoculture_plant_the_same_in_every_climate(climate):
    result = play_once([bot("calendar"), bot("monoculture")], 0, {"maxMonths": 12, "marketClimate": climate})
    assert result.plantings == [["QUINOA", "CORN", "WHEAT"], ["CORN"] * 3]


@pytest.mark.parametrize("name", ["baseline", "bluffer", "cartel", "champion"])
def test_reads_the_price_table(name):
    settings = TWO_YEARS | {"marketParams": {"CHICKPEA": {"base": 50000}}}
    assert set(play_once([bot(name)], 0, settings).plantings[0]) == {"CHICKPEA"}


def test_baseline_moves_on_from_a_crop_that_it_has_glutted():
    def plantings(carry_over):
        market = {"CHICKPEA": {"base": 3000, "I0": 3, "above_func": "linear", "above_target": 2}}
        settings = {"maxMonths": 12, "marketParams": market, "supplyCarryOver": carry_over, "offSeasonMultiplier": 1}
        return set(play_once([bot("baseline")], 0, settings).plantings[0])

    assert plantings(0) == {"CHICKPEA"} != plantings(0.9)


def test_cartel_sells_in_the_month_that_it_last_booked():
    cartel, log = recorded(bot("cartel"))
    play_once([bot("cartel"), bot("cartel"), cartel], 0, TWO_YEARS)
    sold = list(sales(log))
    assert len(sold) >= 5
    for crop, month in sold:
        assert [due for obs, name, _, due in bookings(log) if name == crop and obs.months_elapsed < month][-1] == month


def test_cartels_do_better_for_talking():
    assert scores([bot("cartel")] * 4, range(2)).min() > scores([muted(bot("cartel"))] * 4, range(2)).max()


def test_bluffer_books_far_more_than_it_harvests():
    bluffer, log = recorded(bot("bluffer"))
    harvests = play_once([bluffer], 0, TWO_YEARS).harvests[0]
    booked = {(crop, month): tons for _, crop, tons, month in bookings(log)}
    assert harvests
    assert all(booked[sale] > 1.8 * tons for sale, tons in zip(sales(log), harvests, strict=False))


def test_champions_spread_out_over_the_crops():
    plantings = play_once([bot("champion")] * 4, 0, TWO_YEARS).plantings
    assert len(set(map(tuple, plantings))) >= 3


def test_champion_plants_into_hype_before_the_price_has_moved():
    def building(obs, config):
        no_hype(obs, config)
        obs.market.hype.MATCHA.phase, obs.market.hype.MATCHA.level = "BUILDING", 0.25

    market = {"CORN": {"base": 100}, "MATCHA": {"I0": 2}}
    settings = {"maxMonths": 12, "marketParams": market, "cropParams": {"MATCHA": {"hypePremium": 2.5}}}
    calm, hyped = (play_once([seeing(bot("champion"), edit)], 0, settings).plantings[0] for edit in (no_hype, building))
    assert "MATCHA" in hyped
    assert "MATCHA" not in calm


def test_champion_borrows_to_start_with_no_cash_and_pays_it_back():
    champion, log = recorded(bot("champion"))
    result = play_once([champion], 0, TWO_YEARS | {"initialCash": 0})
    assert log[0][1] == names.TAKE_LOAN
    assert log[-1][0].current_debt == 0 < result.scores[0]


def neighbours_after(*others, seed=0, settings=None):
    """What the champion, in the last seat, has made of these players by the end, and everyone's scores."""
    champion = bot("champion")()
    result = play_once([*others, lambda: champion], seed, settings or {})
    return champion.namespace["farmers"][len(others)].neighbours, result.scores


def test_champion_learns_whose_claims_are_worth_hearing_and_who_stores():
    neighbours, _ = neighbours_after(bot("cartel"), bot("bully", good_time_to_sell=lambda *_: False), bot("baseline"))
    cartel, bully, baseline = (neighbours.habits[seat] for seat in range(3))
    assert cartel["still booked"] + cartel["in store"] > 2  # log odds
    assert bully["still booked"] + bully["in store"] < -0.5  # though it moved every booking before the month ended
    assert baseline["just ripe"] > 2


@pytest.mark.parametrize("seed", range(3))
def test_champion_knows_roughly_what_its_neighbours_have_earned(seed):
    neighbours, final = neighbours_after(bot("calendar"), bot("monoculture"), seed=seed)
    assert [neighbours.earned[seat] - neighbours.earned[0] for seat in range(3)] == pytest.approx(
        [score - final[0] for score in final], abs=12_000
    )


def test_champion_spends_its_spite_on_whoever_is_ahead():
    neighbours, _ = neighbours_after(*[bot("champion")] * 3, settings={"maxMonths": 1})
    among_equals = neighbours.spite[0]
    neighbours.earned[0] += 20_000  # two harvests of corn
    neighbours.weigh_rivals()
    assert among_equals < 0.2 < 0.8 < neighbours.spite[0]
    assert neighbours.spite[1] < among_equals


def test_champion_hears_bookings_among_equals_but_not_in_a_duel():
    def heard(rivals):
        neighbours, _ = neighbours_after(*[bot("cartel")] * rivals, settings={"maxMonths": 3})
        return {seat for bookings in neighbours.bookings.values() for seat in bookings} - {rivals}

    assert heard(3) == {0, 1, 2}
    assert heard(1) == set()


def test_champion_stops_leaving_first_pick_to_a_neighbour_who_hangs_back():
    def hang_back(action, obs, config):
        planting = action in names.PLANT_ACTIONS[1:] and obs.slots_left > 2
        return {"action_id": names.POST_MESSAGE, "forum_message": "After you."} if planting else action

    neighbours, _ = neighbours_after(bot("monoculture"), acting(bot("monoculture"), hang_back), settings=TWO_YEARS)
    assert neighbours.prompt[1] < 0.5 < neighbours.prompt[0]


@pytest.mark.parametrize(("room", "fed"), [(0.16, False), (0.31, True)])
def test_champion_leaves_room_for_the_nitrogen_that_chickpea_will_add(room, fed):
    champion, log = recorded(bot("champion"))
    market = {"CHICKPEA": {"base": 50000}}
    play_once([champion], 0, {"maxMonths": 3, "initialSoilNitrogen": 1 - room, "marketParams": market})
    assert any(action == names.FERTILIZE for obs, action in log if obs.months_elapsed == 0) == fed


@pytest.mark.parametrize("seed", range(3))
def test_champion_beats_the_bully_at_a_table_of_two_or_four(seed):
    for seats in (2, 4):
        champion, *bullies = play_once([bot("champion"), *[bot("bully")] * (seats - 1)], seed, {}).scores
        assert champion > max(bullies)


def test_bully_moves_its_claim_in_the_last_slot_and_pays_no_interest_to_wait_for_it():
    bully, log = recorded(bot("bully", good_time_to_sell=lambda *_: False))
    play_once([bully], 0, TWO_YEARS)
    claims = [(obs.slots_left, month - obs.months_elapsed) for obs, _, _, month in bookings(log)]
    assert len(claims) > 12
    assert set(claims) == {(1, 1)}
    assert not any(obs.current_debt for obs, _ in log if obs.slots_left == 4)


@pytest.mark.parametrize("name", sorted(set(GAME.bundled_bots()) - {"random"}))
def test_copies_neither_tie_nor_collapse(name):
    alone, two, four = (scores([bot(name)] * count, range(3)) for count in (1, 2, 4))
    assert all(len(set(table)) == len(table) for table in (*two.T, *four.T))
    assert four.mean() > 0.4 * alone.mean()


def test_the_smallholder_rotates_with_chickpea_and_borrows_only_for_a_while():
    champion, log = recorded(bot("champion"))
    result = play_once([champion], 0, GAME.variants()["smallholder"].configuration)
    assert result.plantings[0].count("CHICKPEA") >= 3
    assert names.TAKE_LOAN in [action for _, action in log]
    assert log[-1][0].current_debt == 0 < result.scores[0]
