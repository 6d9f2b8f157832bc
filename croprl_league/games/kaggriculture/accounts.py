"""Where a farm's money came from and went."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import nan

from croprl_league.games.bookkeeping import Accounts, Bookkeeping, Section

_SOLD, _BOUGHT = "sold_", "bought_"


class Ledger:
    def __init__(self, starting_money: float) -> None:
        self._starting_money = starting_money
        self._cash = defaultdict[str, float](float)
        self._units = Counter[str]()

    def enter(self, line: str, amount: float) -> None:
        self._cash[line] += amount

    def trade(self, order: str, item: str, amount: float) -> None:
        """One unit of a market order."""
        item = item.lower()
        if order == "SELL":
            self._units[item] += 1
            self._cash[_SOLD + item] += amount
        else:
            self._cash[f"{item}_seeds" if order == "BUY_SEED" else _BOUGHT + item] += amount

    def accounts(self, base_prices: Mapping[str, float], purchases: Iterable[str]) -> Accounts:
        """The `cash` lines add up to the farm's money. `against_base` is sales less their units at the base price."""
        lines = [*(_SOLD + product for product in base_prices), *purchases, "labour", "land"]
        cash = dict.fromkeys(lines, 0.0) | self._cash
        return {
            "cash": {"starting_money": self._starting_money} | cash,
            "units_sold": {product: self._units[product] for product in base_prices},
            "against_base": {
                product: cash[_SOLD + product] - self._units[product] * base for product, base in base_prices.items()
            },
        }


def _prices(accounts: Accounts) -> Accounts:
    price, share = dict.fromkeys(accounts["units_sold"], nan), dict.fromkeys(accounts["units_sold"], nan)
    for product, units in accounts["units_sold"].items():
        money = accounts["cash"][_SOLD + product]
        if at_base := units and money - accounts["against_base"][product]:
            price[product], share[product] = money / units, 100 * money / at_base
    return {"price": price, "share_of_base": share}


def _costs(accounts: Accounts, gaps: Accounts) -> dict[str, float]:
    """Wheat and fertilizer can be bought and sold again, so there only the balance counts."""
    shortfalls = {line: -gap for line, gap in gaps["cash"].items()}
    costs = {}
    for product in accounts["units_sold"]:
        name = f"{product} trade" if _BOUGHT + product in shortfalls else f"lower {product} sales"
        costs[name] = shortfalls.pop(_SOLD + product) + shortfalls.pop(_BOUGHT + product, 0)
    return costs | {f"spending on {line.removeprefix(_BOUGHT)}": cost for line, cost in shortfalls.items()}


BOOKKEEPING = Bookkeeping(
    sections={
        "cash": Section("Money", total="Final money"),
        "units_sold": Section("Units sold"),
        "price": Section("Price got"),
        "share_of_base": Section("Price got, % of base"),
    },
    legend="The money lines add up to the final money. A price is the mean over all units sold, and is under 100% of "
    "the base price when they went into a glut.",
    costs=_costs,
    ratios=_prices,
)
