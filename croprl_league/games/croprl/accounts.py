"""A farm's ledger, in the sections that a diagnosis shows."""

from croprl_league.games.bookkeeping import Accounts
from croprl_league.games.croprl.observations import CROPS
from croprl_league.sim import names
from croprl_league.sim.state import Farm, Game

_OUTGOINGS = ("seeds", "irrigation", "fertilizer", "fixed_costs", "repaid")
_LOSSES = ("slippage", "spoilage", "rot", "unripe", "drought", "thin_soil", "wrong_season", "interest")


def refusals(farm: Farm) -> dict[str, int]:
    return {
        name: count for name, count in zip(names.REFUSAL_NAMES, farm.ledger.refusals.tolist(), strict=True) if count
    }


def accounts(game: Game, farm: Farm) -> Accounts:
    """The `cash` lines add up to `totals.cash_change`. `losses` are valued at spot, and are not cash lines."""
    ledger, rules = farm.ledger, game.rules
    revenue = ledger.revenue.tolist()
    penalties = {reason: count * float(rules.invalid_action_penalty) for reason, count in refusals(farm).items()}
    if farm.standing == names.BANKRUPT:
        penalties["bankruptcy"] = float(rules.bankruptcy_penalty)
    return {
        "totals": {
            "profit": float(farm.net_worth - rules.initial_cash - rules.base_land_price * rules.initial_soil_nitrogen),
            "penalties": float(farm.penalties),
            "cash_change": float(farm.cash - rules.initial_cash),
        },
        "cash": {f"sold_{name.lower()}": revenue[crop] for crop, name in CROPS}
        | {"borrowed": float(ledger.borrowed)}
        | {line: 0.0 - float(ledger[line]) for line in _OUTGOINGS},
        "losses": {line: float(ledger[line]) for line in _LOSSES},
        "penalties": penalties,
        "counts": {"idle_months": int(ledger.idle_months)},
    }
