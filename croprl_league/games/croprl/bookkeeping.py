"""How a farm's accounts are shown. It is apart from them because they need numba, and a report does not."""

from croprl_league.games.bookkeeping import Accounts, Bookkeeping, Section

_SCORE_PARTS = ("profit", "penalties")
_NOT_SPENDING = "repaid"  # it only gives back what was borrowed


def _costs(accounts: Accounts, gaps: Accounts) -> dict[str, float]:
    # The winner's loss may be negative, as when it sells above the spot price. That is no loss of this bot's.
    costs = {line: min(gap, accounts["losses"][line]) for line, gap in gaps.get("losses", {}).items()}
    spending = [line for line, amount in accounts.get("cash", {}).items() if amount < 0 and line != _NOT_SPENDING]
    costs |= {f"spending on {line}": -gaps["cash"][line] for line in spending}
    return costs | {f"{line} penalties": -gap for line, gap in gaps.get("penalties", {}).items()}


BOOKKEEPING = Bookkeeping(
    sections={
        "totals": Section("Score", lines=_SCORE_PARTS),
        "cash": Section("Cash", total="Change in cash"),
        "losses": Section("Lost to", shows_zeros=True),
        "penalties": Section("Penalties for"),
        "counts": Section("Counts", shows_zeros=True),
    },
    legend="The cash lines add up to the change in cash. Under 'Lost to', more is worse: those are crops and money "
    "forgone, valued at the spot price, and are not cash lines.",
    score_parts=tuple(("totals", line) for line in _SCORE_PARTS),
    costs=_costs,
)
