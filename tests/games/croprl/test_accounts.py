import pytest
from pytest import approx

from tests.farming import Match, calm, erratic, rain


def losses(match):
    return {line: amount for line, amount in match.episode.accounts(0)["losses"].items() if amount}


@pytest.mark.parametrize("seed", range(4))
def test_cash_lines_and_penalties_add_up(seed):
    match = Match(4, seed, initialCash=10000 * (1 + seed))
    history = match.play([erratic((seed, seat)) for seat in range(4)])
    for seat, (first, last) in enumerate(zip(history[0], history[-1], strict=True)):
        accounts = match.episode.accounts(seat)
        cash, totals = accounts["cash"], accounts["totals"]
        assert sum(cash.values()) == approx(last.cash_balance - first.cash_balance) == totals["cash_change"]
        assert cash["borrowed"] + accounts["losses"]["interest"] + cash["repaid"] == approx(last.current_debt, abs=1e-6)
        assert sum(accounts["penalties"].values()) == totals["penalties"]
        assert totals["profit"] + totals["penalties"] == approx(match.scores[seat])


@pytest.mark.parametrize(
    ("settings", "months", "lost"),
    [
        ({}, 4, {}),
        ({}, 2, {"unripe": 7200}),
        ({}, 5, {"rot": 4800}),
        ({"weatherSeasonalBaselines": rain(0)}, 4, {"drought": 8640}),
        ({"initialSoilNitrogen": 0.2, "naturalNitrogenRecovery": 0}, 4, {"thin_soil": 6720}),
        ({"offSeasonMultiplier": 0.4, "cropParams": {"CORN": {"optimalSeasons": []}}}, 4, {"wrong_season": 5760}),
        ({"marketParams": {"CORN": {"I0": 0, "above_target": 0.25}}}, 4, {"slippage": 2400}),
    ],
)
def test_each_loss_from_a_perfect_corn_crop_of_9600_is_named(settings, months, lost):
    match = calm(**settings)
    match.grow("CORN", months)
    match.step("HARVEST_SELL")
    match.wait()
    assert losses(match) == approx(lost)
    assert match.episode.accounts(0)["cash"]["sold_corn"] == approx(9600 - sum(lost.values()))


def test_a_spoiled_store_idle_months_and_refusals_are_counted():
    match = calm(storageLoss=0.1)
    match.grow("CORN", 4)
    for action in "HARVEST_STORE", "IRRIGATE", "nonsense":
        match.step(action)
    match.wait(7)
    assert losses(match) == {"spoilage": approx(9600)}
    assert match.episode.accounts(0)["counts"] == {"idle_months": 7}
    assert match.episode.illegal_actions(0) == {"no_crop": 1, "unreadable": 1}
