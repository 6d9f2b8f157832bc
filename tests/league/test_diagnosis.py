import random

import pytest

from croprl_league.league.results import statement
from croprl_league.league.results.findings import findings
from tests.made_up import result, store_of


def test_means_gaps_leaks_and_worst_games(tmp_path):
    def books(rot, fine):
        return {
            "ace": {"losses": {"rot": 10, "slippage": -50}, "penalties": {}},
            "dud": {"losses": {"rot": rot, "slippage": 0}, "penalties": {"no_cash": fine}},
        }

    games = [
        result(1, {"ace": 9, "dud": 5}, accounts=books(100, -50)),
        result(2, {"ace": 9, "dud": None}, accounts=books(10**6, 0)),
        result(3, {"ace": 9, "dud": 2}, accounts=books(300, -150)),
    ]
    with store_of(tmp_path, games) as store:
        ace, dud = findings(store).diagnoses
    assert ace.accounts["penalties"] == {"no_cash": 0} and not ace.leaks
    assert dud.accounts == {"losses": {"rot": 200, "slippage": 0}, "penalties": {"no_cash": -100}}
    assert dud.against_winner["losses"] == {"rot": 190, "slippage": 50}
    assert statement.leaks(dud) == "Loses more than ace, each game, to: rot 190, no cash penalties 100."
    assert [game.seed for game in [*dud.worst_games, dud.best_game]] == [2, 3, 1, 1]


def test_overspending_is_a_leak_and_repaying_a_loan_is_not(tmp_path):
    books = {
        "ace": {"cash": {"sold": 900, "irrigation": -100, "repaid": 0}},
        "dud": {"cash": {"sold": 500, "irrigation": -400, "repaid": -5000}},
    }
    with store_of(tmp_path, [result(1, {"ace": 9, "dud": 5}, accounts=books)]) as store:
        assert findings(store).diagnoses[1].leaks == {"spending on irrigation": 300}


@pytest.mark.parametrize("seed", range(10))
def test_cash_lines_still_add_up_once_rounded(tmp_path, seed):
    luck = random.Random(seed)
    cash = {f"line_{n}": luck.uniform(-900, 900) for n in range(12)} | {"unused": 0.0}
    books = {"a": {"cash": cash}}
    with store_of(tmp_path, [result(1, {"a": 1}, accounts=books)]) as store:
        *lines, total = statement.statement(findings(store).diagnoses)["Cash"]
    shown = [line.amounts[0] for line in lines]
    assert sum(shown) == total.amounts[0] == round(sum(cash.values()))
    assert shown == pytest.approx(list(cash.values())[:12], abs=1)
