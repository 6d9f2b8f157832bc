"""A farm's ledger, in the sections that a diagnosis shows."""

from typing import Any

from croprl_league.games.bookkeeping import Accounts
from croprl_league.games.croprl.observations import CROPS
from croprl_league.sim import names
from croprl_league.sim.state import Array, Farm, Game


def refusals(ledger: Array) -> dict[str, int]:
    lines = _lines(ledger)
    return {name: int(lines[name]) for name in names.REFUSAL_NAMES if lines[name]}


def accounts(game: Game, farm: Farm, ledger: Array) -> Accounts:
    """The `cash` lines add up to `totals.cash_change`. `losses` are valued at spot, and are not cash lines."""
    lines, rules, farm = _lines(ledger), _fields(game["rules"]), _fields(farm)
    penalties = {reason: count * rules["invalid_action_penalty"] for reason, count in refusals(ledger).items()}
    if farm["standing"] == names.BANKRUPT:
        penalties["bankruptcy"] = rules["bankruptcy_penalty"]
    opening_land = rules["base_land_price"] * rules["initial_soil_nitrogen"]
    return {
        "totals": {
            "profit": farm["net_worth"] - rules["initial_cash"] - opening_land,
            "penalties": farm["penalties"],
            "cash_change": farm["cash"] - rules["initial_cash"],
        },
        "cash": {f"sold_{name.lower()}": lines[name] for _, name in CROPS}
        | {"borrowed": lines["borrowed"]}
        | {line: 0.0 - lines[line] for line in names.OUTGOINGS},
        "losses": {line: lines[line] for line in names.LOSSES},
        "penalties": penalties,
        "counts": {"idle_months": int(lines["idle_months"])},
    }


def _fields(record: Any) -> dict[str, Any]:
    return dict(zip(record.dtype.names, record.item(), strict=True))


def _lines(ledger: Array) -> dict[str, float]:
    return dict(zip(names.LEDGER_LINES, ledger.tolist(), strict=True))
