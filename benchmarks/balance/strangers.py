"""Opponents that the champion has never met. Never tune a bot or a value against them: write new ones instead."""

import re
from collections import Counter
from typing import Any

from benchmarks.balance.games import bot
from benchmarks.balance.variations import PLANT, acting, forbid, seeing
from croprl_league.sim import names


def _store_until(sell: bool, action: Any, obs: Any) -> Any:
    if action == names.HARVEST_SELL:
        return names.HARVEST_STORE
    return names.SELL_INVENTORY if obs.stored_crop_type and sell else action


def _neighbours_crops(obs: Any) -> list[str]:
    return [names.CROP_NAMES[farm.active_crop_type] for farm in obs.farms if farm.active and farm.active_crop_type]


def _hoard(action: Any, obs: Any, config: Any) -> Any:
    """Sells only into a high price and a thin backlog, or when the store grows old."""
    if not obs.stored_crop_type:
        return _store_until(False, action, obs)
    name = names.CROP_NAMES[obs.stored_crop_type]
    curve = obs.market.params[name]
    dear = obs[f"market_price_crop_{obs.stored_crop_type}"] > 1.05 * curve.base * obs.inflation_factor
    return _store_until((dear and obs.market.backlog[name] < curve.I0 / 2) or obs.stored_age_months >= 4, action, obs)


def _copy(action: Any, obs: Any, config: Any) -> Any:
    """Plants what most neighbours grow."""
    favourites = [PLANT[name] for name, _ in Counter(_neighbours_crops(obs)).most_common(1)]
    return favourites[0] if action in PLANT.values() and favourites and favourites[0] in obs.legal_actions else action


def _avoid_crowds(obs: Any, config: Any) -> None:
    """Never plants what a neighbour grows."""
    forbid(obs, *(PLANT[name] for name in _neighbours_crops(obs)))


def _chase_hype(action: Any, obs: Any, config: Any) -> Any:
    """Plants whatever is building hype, and holds it for the peak."""
    building = [name for name, hype in obs.market.hype.items() if hype.phase == "BUILDING"]
    if action in PLANT.values() and building and PLANT[building[0]] in obs.legal_actions:
        return PLANT[building[0]]
    if action == names.HARVEST_SELL and names.CROP_NAMES[obs.active_crop_type] not in building:
        return action
    return _store_until(names.CROP_NAMES[obs.stored_crop_type] not in building, action, obs)


def _front_run(action: Any, obs: Any, config: Any) -> Any:
    """Reads the forum, and sells just ahead of any booking of its crop."""
    booking = rf"SELL {names.CROP_NAMES[obs.stored_crop_type]} \S+ MONTH {obs.months_elapsed + 1}\b"
    ahead = any(re.search(booking, post.text) for post in obs.forum)
    return _store_until(ahead or obs.stored_age_months >= 2, action, obs)


def _betray(action: Any, obs: Any, config: Any) -> Any:
    """Keeps its bookings for two years, and from then on sells at harvest."""
    return names.HARVEST_SELL if action == names.HARVEST_STORE and obs.months_elapsed >= 24 else action


STRANGERS = {
    "hoarder": acting(bot("baseline"), _hoard),
    "copycat": acting(bot("baseline"), _copy),
    "contrarian": seeing(bot("baseline"), _avoid_crowds),
    "hype chaser": acting(bot("baseline"), _chase_hype),
    "front-runner": acting(bot("baseline"), _front_run),
    "turncoat": acting(bot("cartel"), _betray),
}
