"""Kaggriculture's interpreter, run with no copy of the state between steps, and with its payments written down."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache
from types import FunctionType
from typing import Any

import msgspec

from croprl_league.games.bookkeeping import Accounts
from croprl_league.games.interface import Json
from croprl_league.games.kaggle.engine import Engine, Move, plain
from croprl_league.games.kaggle.library import kaggle_environments
from croprl_league.games.kaggriculture.accounts import Ledger
from croprl_league.games.kaggriculture.tiles import Tiles

RULES = kaggle_environments.envs.kaggriculture.kaggriculture
_PURCHASES = (
    *(f"{crop.lower()}_seeds" for crop in RULES.CROPS),
    *(f"bought_{item.lower()}" for item in (*RULES.ANIMALS, "WHEAT", "FERTILIZER")),
)


@cache
def _default_environment(game: str) -> Any:
    return kaggle_environments.make(game)


class FarmEngine(Engine):
    """The interpreter reads no earlier step, changes no action and draws no global luck, so it can work in place."""

    def __init__(self, game: str, configuration: Json, seed: int, players: int) -> None:
        super().__init__(game, configuration, seed, players)
        self._farms = self.env.state[0].observation.farms
        self._ledgers = {id(farm): Ledger(farm["money"]) for farm in self._farms}
        self._interpreter = self._with_bookkeeping()
        self._tiles = Tiles(self._farms)
        self._packed_farms: msgspec.Raw | None = None

    def advance(self, moves: Sequence[Move], overage: Sequence[float]) -> None:
        super().advance(moves, overage)
        self._tiles.catch_up()
        self._packed_farms = None

    def observation(self, seat: int) -> Json:
        """The interpreter gives each seat all that is shared but `step`, and hides nothing."""
        return {**self.env.state[seat].observation, "step": self.step}

    def parcel(self, seat: int) -> Any:
        if self._packed_farms is None:
            farms = [farm | {"tiles": tiles} for farm, tiles in zip(self._farms, self._tiles.parcels, strict=True)]
            self._packed_farms = msgspec.Raw(msgspec.msgpack.encode(farms))
        return self.observation(seat) | {"farms": self._packed_farms}

    def state(self) -> list[Json]:
        farms = plain([farm | {"tiles": None} for farm in self._farms])
        for index, farm in enumerate(farms):
            farm["tiles"] = self._tiles.snapshot(index)
        state: list[Json] = plain([one | {"observation": one.observation | {"farms": None}} for one in self.env.state])
        for agent in state:
            agent["observation"]["farms"] = farms
        return state

    def accounts(self, seat: int) -> Accounts:
        table = self.env.state[0].observation.market.get("params", RULES.MARKET_PARAMS)
        base_prices = {product.lower(): table[product]["base"] for product in RULES.PRODUCTS}
        return self._ledgers[id(self._farms[seat])].accounts(base_prices, _PURCHASES)

    def _open(self, game: str, configuration: Json, players: int) -> Any:
        """Kaggle's `make` would spend a twentieth of the game's time on checking what is checked already."""
        env, structify = copy(_default_environment(game)), kaggle_environments.utils.structify
        env.configuration, env.info = structify(env.configuration | configuration), {}
        env.state, env.steps = structify(env.state), []
        env.state[0].observation.farms = []  # so the interpreter sets a game up
        RULES.interpreter(env.state, env)
        return env

    def _interpret(self, moves: Sequence[Move]) -> list[Any]:
        self.env.steps.clear()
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
