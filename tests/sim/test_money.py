import pytest
from pytest import approx

from tests.farming import Match, calm, erratic, rain


def test_the_rate_on_offer_follows_the_calendar():
    match = calm()
    rates = [match.seen().current_interest_rate] + [match.wait().current_interest_rate for _ in range(11)]
    assert rates == approx([0.08] * 5 + [0.11] * 2 + [0.08] * 2 + [0.06] * 2 + [0.08])


@pytest.mark.parametrize(("base", "forecast", "rate"), [(0.08, 0.29, 0.13), (0.08, 0.31, 0.08), (0, 0, 0)])
def test_a_thirsty_crop_raises_the_rate_unless_loans_are_free(base, forecast, rate):
    match = calm(baseInterestRate=base, weatherSeasonalBaselines=rain(forecast))
    assert match.seen().current_interest_rate == base
    assert match.step("PLANT_CORN").current_interest_rate == approx(rate)


def test_the_rate_is_never_negative():
    assert calm(baseInterestRate=0.01).wait(9).current_interest_rate == 0


def test_a_loan_compounds_at_its_locked_rate_until_repaid():
    match = calm(baseInterestRate=0.12)
    seen = match.step("TAKE_LOAN")
    assert (seen.cash_balance, seen.current_debt, seen.reward) == (15000, 5000, 0)
    seen = match.wait(6)
    assert (seen.current_debt, seen.loan_interest_rate) == (approx(5000 * 1.01**6), 0.12)
    seen = match.step("REPAY_LOAN")
    assert (seen.current_debt, seen.loan_interest_rate) == (0, 0)
    assert seen.cash_balance == approx(15000 - 6 * 200 - 5000 * 1.01**6)


def test_inflation_comes_each_january_after_the_first():
    match = calm(inflationRate=0.1, initialCash=20000, actionSlots=16)
    assert match.wait(11).cost_seed_1 == 800
    seen = match.wait()
    assert seen.cash_balance == 20000 - 12 * 200
    assert [seen.cost_seed_1, seen.cost_irrigate, seen.cost_fertilize] == approx([880, 330, 440])
    assert (seen.current_land_price, seen.market.params.CORN.base) == (approx(11000), 1200)
    assert seen.market_price_crop_1 == approx(1200 * (1 + 0.3 * 120 / 1320))
    for action in "PLANT_CORN", "IRRIGATE", "FERTILIZE", "TAKE_LOAN":
        match.step(action)
    assert match.wait().cash_balance == approx(17600 - 880 - 330 - 440 + 5500 - 220)
    assert match.wait(11).cost_seed_1 == approx(968)


def test_two_overdrawn_month_ends_freeze_a_farm_and_the_other_plays_on():
    match = calm(2, initialCash=600)
    match.step("PLANT_WHEAT", "TAKE_LOAN")
    assert (match.wait().cash_balance, match.episode.statuses) == (-100, ["ACTIVE", "ACTIVE"])
    broke = match.wait()
    assert (broke.done, broke.legal_actions, match.episode.statuses) == (True, [], ["DONE", "ACTIVE"])
    score = -500 - 400 + 4 / 9 * 5 * 800 - 1000
    assert match.scores[0] == approx(score)
    later = match.step("not even an action", "WAIT")
    assert (later.months_elapsed, later.reward, later.net_worth) == (3, 0, broke.net_worth)
    assert later.farms[0] == {"active_crop_type": 2, "crop_age_months": 2, "active": False}
    assert match.scores[0] == approx(score)


def test_a_month_end_in_credit_starts_the_count_again():
    match = calm(initialCash=100, loanChunk=300)
    assert match.wait().months_overdrawn == 1
    match.step("TAKE_LOAN")
    assert (match.wait().cash_balance, match.seen().months_overdrawn) == (0, 0)
    assert not match.wait().done
    assert match.wait().done


def test_sales_are_paid_before_the_bills():
    match = calm(initialCash=900)
    assert match.grow("WHEAT", 3).months_overdrawn == 1
    match.step("HARVEST_SELL")
    assert (match.wait().cash_balance, match.running) == (-200 + 4000 - 200, True)


def test_net_worth_counts_land_and_stored_queued_and_standing_goods():
    match = calm(baseInterestRate=0)
    match.grow("CORN", 4)
    match.step("HARVEST_STORE")
    match.step("TAKE_LOAN")
    cash = 10000 - 800 - 500 - 6 * 200 + 5000
    assert match.grow("WHEAT", 2).net_worth == approx(cash + 10000 + 8 * 1200 + 4 / 9 * 5 * 800 - 5000)
    assert match.step("SELL_INVENTORY").reward == approx(0)


@pytest.mark.parametrize("players", [1, 4, 8])
@pytest.mark.parametrize("seed", range(3))
def test_step_rewards_sum_to_the_score_which_is_profit_plus_penalties(seed, players):
    match = Match(players, seed, initialCash=10000 * 10**seed)
    history = match.play([erratic((seed, seat)) for seat in range(players)])
    for seat, score in enumerate(match.scores):
        own = [step[seat] for step in history]
        refused = sum(seen.last_action_error is not None for seen in own)
        penalties = -50 * refused - 1000 * (own[-1].months_overdrawn == 2)
        assert sum(seen.reward for seen in own) == approx(score)
        assert own[-1].net_worth - own[0].net_worth + penalties == approx(score)
        assert own[-1].total_penalties == penalties
