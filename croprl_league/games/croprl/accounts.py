"""A farm's ledger, in the sections that a diagnosis shows."""

from croprl_league.games.bookkeeping import Accounts
from croprl_league.games.croprl.observations import CROPS
from croprl_league.sim import names
from croprl_league.sim.state import Array, Farm, Game


def refusals(ledger: Array) -> dict[str, int]:
    lines = _lines(ledger)
    return {name: int(lines[name]) for name in names.REFUSAL_NAMES if lines[name]}


def accounts(game: Game, farm: Farm, ledger: Array) -> Accounts:
    """The `cash` lines add up to `totals.cash_change`. `losses` are valued at spot, and are not cash lines."""
    lines, rules = _lines(ledger), game.rules
    penalties = {reason: count * float(rules.invalid_action_penalty) for reason, count in refusals(ledger).items()}
    if farm.standing == names.BANKRUPT:
        penalties["bankruptcy"] = float(rules.bankruptcy_penalty)
    return {
        "totals": {
            "profit": float(farm.net_worth - rules.initial_cash - rules.base_land_price * rules.initial_soil_nitrogen),
            "penalties": float(farm.penalties),
            "cash_change": float(farm.cash - rules.initial_cash),
        },
        "cash": {f"sold_{name.lower()}": lines[name] for _, name in CROPS}
        | {"borrowed": lines["borrowed"]}
        | {line: 0.0 - lines[line] for line in names.OUTGOINGS},
        "losses": {line: lines[line] for line in names.LOSSES},
        "penalties": penalties,
        "counts": {"idle_months": int(lines["idle_months"])},
    }


def _lines(ledger: Array) -> dict[str, float]:
    return dict(zip(names.LEDGER_LINES, ledger.tolist(), strict=True))
