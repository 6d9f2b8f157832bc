"""A line for each of a player's last few months, made from what it saw and did."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from croprl_league.games.croprl.actions import read_action
from croprl_league.sim import names
from croprl_league.text import printable

DEFAULT_MONTHS = 6

Seen = Mapping[str, Any]


@dataclass
class _Month:
    number: int  # from 0
    net_worth: float  # at its start
    sales: str  # the village's, at the end of the month before
    neighbours: str = ""
    moves: list[str] = field(default_factory=list)


class Memory:
    """Of one seat. It starts afresh with each new game."""

    def __init__(self, months: int = DEFAULT_MONTHS) -> None:
        self._kept, self._months, self._step = months, list[_Month](), -1

    def record(self, obs: Seen, action: Any) -> None:
        """What the bot answered to `obs`."""
        self._months, self._step = self._up_to(obs), obs["step"]
        month, played = self._months[-1], read_action(action)
        month.neighbours = _neighbours(obs)
        if played.id != names.WAIT and played.id in obs["legal_actions"]:
            posted = f' "{printable(played.message)}"' if played.message else ""
            month.moves.append(names.ACTION_NAMES[played.id] + posted)

    def recall(self, obs: Seen) -> str:
        """The text to show with `obs`. Empty if there is nothing to tell."""
        months = self._up_to(obs)
        lines = [
            f"Month {month.number + 1}: you played {', '.join(month.moves) or 'WAIT'}; "
            f"net worth {after.net_worth - month.net_worth:+,.0f}.{month.neighbours}{after.sales}"
            for month, after in pairwise(months)
        ]
        if self._kept and months[-1].moves:
            lines.append(f"This month so far: you played {', '.join(months[-1].moves)}.")
        return "\n".join(["YOUR LAST MONTHS", *lines]) if lines else ""

    def _up_to(self, obs: Seen) -> list[_Month]:
        months = self._months if obs["step"] > self._step else []
        if not months or months[-1].number != obs["months_elapsed"]:
            months = [*months, _Month(obs["months_elapsed"], obs["net_worth"], _sales(obs))]
        return months[-self._kept - 1 :]


def _neighbours(obs: Seen) -> str:
    crops = [
        f"player {seat} {names.CROP_NAMES[farm['active_crop_type']]}"
        for seat, farm in enumerate(obs["farms"])
        if seat != obs["player"] and farm["active_crop_type"]
    ]
    return f" Growing: {', '.join(crops)}." if crops else ""


def _sales(obs: Seen) -> str:
    cleared = obs["market"]["last_clearing"].items()
    sales = [f"{sale['tons']:.1f} t of {crop} at {sale['price']:,.0f}" for crop, sale in cleared if sale["tons"]]
    return f" The village sold {', '.join(sales)}." if sales else ""
