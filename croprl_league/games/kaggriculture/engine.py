"""Kaggriculture's interpreter, run with no copy of the state between steps, and with its payments written down."""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from croprl_league.games.bookkeeping import Accounts
from croprl_league.games.interface import Json
from croprl_league.games.kaggle.engine import Engine, Move
from croprl_league.games.kaggle.library import kaggle_environments
from croprl_league.games.kaggriculture.accounts import Ledger
from croprl_league.games.kaggriculture.parcels import FarmParcels

RULES = kaggle_environments.envs.kaggriculture.kaggriculture
_PURCHASES = (
    *(f"{crop.lower()}_seeds" for crop in RULES.CROPS),
    *(f"bought_{item.lower()}" for item in (*RULES.ANIMALS, "WHEAT", "FERTILIZER")),
)


class FarmEngine(Engine):
    """The interpreter reads no earlier step, changes no action and draws no global luck, so it can work in place."""

    def __init__(self, game: str, configuration: Json, seed: int, players: int) -> None:
        super().__init__(game, configuration, seed, players)
        self._farms = self.env.state[0].observation.farms
        self._ledgers = {id(farm): Ledger(farm["money"]) for farm in self._farms}
        self._interpreter = self._with_bookkeeping()
        self._parcels = FarmParcels(self._farms)
        self._packed_farms: Any = None

    def observation(self, seat: int) -> Json:
        return self._seen_by(seat)

    def parcel(self, seat: int) -> Any:
        if self._packed_farms is None:
            self._packed_farms = self._parcels.pack()
        return self.observation(seat) | {"farms": self._packed_farms}

    def accounts(self, seat: int) -> Accounts:
        table = self.env.state[0].observation.market.get("params", RULES.MARKET_PARAMS)
        base_prices = {product.lower(): table[product]["base"] for product in RULES.PRODUCTS}
        return self._ledgers[id(self._farms[seat])].accounts(base_prices, _PURCHASES)

    def _interpret(self, moves: Sequence[Move]) -> list[Any]:
        self.env.steps.clear()
        self._packed_farms = None
        # The seats are new, because the interpreter asks `env.state` whether the game was over before these moves.
        state = [kaggle_environments.utils.Struct(**agent) for agent in self._moved(moves)]
        return list(self._interpreter(state, self.env))

    def _with_bookkeeping(self) -> Callable[..., Any]:
        """Kaggle's own code, in a namespace where we see the result of each of the three functions that move money."""
        ledgers = self._ledgers

        def commit_unit(order: str, item: str, price: float, farm: Json, *rest: Any) -> bool:
            before = farm["money"]
            if done := RULES._commit_unit(order, item, price, farm, *rest):
                ledgers[id(farm)].trade(order, item, farm["money"] - before)
            return bool(done)

        def entered_as(line: str, pay: Callable[..., None]) -> Callable[..., None]:
            def watched(farm: Json, *rest: Any) -> None:
                before = farm["money"]
                pay(farm, *rest)
                ledgers[id(farm)].enter(line, farm["money"] - before)

            return watched

        namespace = vars(RULES) | {
            "_commit_unit": commit_unit,
            "_do_hire": entered_as("labour", RULES._do_hire),
            "_do_buy_land": entered_as("land", RULES._do_buy_land),
        }
        namespace["_process_market"] = FunctionType(RULES._process_market.__code__, namespace)
        return FunctionType(RULES.interpreter.__code__, namespace)
