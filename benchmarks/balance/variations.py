"""Changes a player from outside, by editing what it sees or what it does."""

from collections.abc import Callable
from typing import Any

from benchmarks.balance.games import Agent, Player, bot
from croprl_league.config.tables import MARKET_PARAMS
from croprl_league.sim import names
from croprl_league.structs import structs

PLANT = dict(zip(names.CROP_NAMES[1:], names.PLANT_ACTIONS[1:], strict=True))
UNAFFORDABLE = 1e12


def seeing(player: Player, edit: Callable[[Any, Any], object]) -> Player:
    """`edit(obs, config)` changes them in place. It must set attributes: an item set with [] is only an item."""

    def load() -> Agent:
        agent = player()

        def edited(obs: Any, config: Any) -> Any:
            edit(obs, config)
            return agent(obs, config)

        return edited

    return load


def acting(player: Player, change: Callable[[Any, Any, Any], Any]) -> Player:
    """`change(action, obs, config)` returns what is played instead."""

    def load() -> Agent:
        agent = player()
        return lambda obs, config: change(agent(obs, config), obs, config)

    return load


def forbid(obs: Any, *actions: int) -> None:
    obs.legal_actions = [action for action in obs.legal_actions if action not in actions]


def first_legal(obs: Any, *actions: int) -> int:
    return next((action for action in actions if action in obs.legal_actions), names.WAIT)


def no_irrigation(obs: Any, config: Any) -> None:
    forbid(obs, names.IRRIGATE)
    obs.cost_irrigate = UNAFFORDABLE  # so that plans don't count on it either


def no_fertilizer(obs: Any, config: Any) -> None:
    forbid(obs, names.FERTILIZE)
    obs.cost_fertilize = UNAFFORDABLE


def no_store(obs: Any, config: Any) -> None:
    config.maxStorageAge = 0


def no_neighbours(obs: Any, config: Any) -> None:
    obs.forum = []
    for farm in obs.farms[: obs.player] + obs.farms[obs.player + 1 :]:
        farm.active_crop_type, farm.crop_age_months, farm.active = 0, 0, False


def no_hype(obs: Any, config: Any) -> None:
    for hype in obs.market.hype.values():
        hype.phase, hype.level = "DORMANT", 0.0


def no_prices(obs: Any, config: Any) -> None:
    """The default table, with every spot price at its usual level."""
    no_hype(obs, config)
    obs.market.params = config.marketParams = structs(MARKET_PARAMS)
    usual = obs.inflation_factor * config.marketSeasonalMultipliers[obs.current_month - 1]
    for crop, curve in enumerate(MARKET_PARAMS.values(), 1):
        setattr(obs, f"market_price_crop_{crop}", curve["base"] * usual)


def no_loans(obs: Any, config: Any) -> None:
    forbid(obs, names.TAKE_LOAN)


def without(*crops: str) -> Callable[[Any, Any], None]:
    """Puts these seeds out of reach."""

    def edit(obs: Any, config: Any) -> None:
        for name in crops:
            forbid(obs, PLANT[name])
            config.cropParams[name].baseYieldTons = config.cropParams[name].nitrogenImpact = 0  # so no plan includes it

    return edit


def only(crop: str) -> Callable[[Any, Any], None]:
    return without(*(name for name in PLANT if name != crop))


def muted(player: Player) -> Player:
    """Its posts still take their slots, and say nothing."""
    return acting(player, lambda action, *_: action | {"forum_message": "..."} if isinstance(action, dict) else action)


def staggered(player: Player) -> Player:
    """Stores each harvest for as many months as its seat's number."""

    def change(action: Any, obs: Any, config: Any) -> Any:
        if obs.stored_crop_type and obs.stored_age_months >= obs.player:
            return names.SELL_INVENTORY
        return names.HARVEST_STORE if action == names.HARVEST_SELL and obs.player else action

    return acting(player, change)


def dearest_only() -> Agent:
    """A monoculture of whichever crop has the most revenue per field-month in this game's table."""
    chosen: list[Agent] = []

    def agent(obs: Any, config: Any) -> Any:
        if not chosen:
            revenue = {
                name: obs.market.params[name].base * crop.baseYieldTons / crop.growthMonths
                for name, crop in config.cropParams.items()
            }
            name = max(revenue, key=revenue.__getitem__)
            chosen.append(bot("monoculture", CROP=name, PLANT=PLANT[name])())
        return chosen[0](obs, config)

    return agent
