"""The three bots, what is searched in each, and whom it plays."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from benchmarks.tuning import games
from croprl_league.league.tuning.space import Choice, Parameter, Range, Values
from croprl_league.sim.state import Array

TRUTH_SEEDS = range(10**9, 10**9 + 500)  # no search plays these


class Problem:
    def __init__(self, bot: str, against: Sequence[str], **searched: Any) -> None:
        """Each of `searched` is (low, high), (low, high, "log") or a list of choices."""
        self.bot, self._table, self._searched = bot, (bot, *against), searched

    @cached_property
    def space(self) -> list[Parameter]:
        originals = games.compiled(self.bot)[1]
        return [
            Choice(name, originals[name], given)
            if isinstance(given, list)
            else Range(name, originals[name], *given[:2], isinstance(originals[name], int), "log" in given)
            for name, given in self._searched.items()
        ]

    def play(self, candidates: Sequence[Values], seeds: Sequence[int]) -> Array:
        return games.play(self._table, candidates, seeds)[:, 0]

    def true_score(self, values: Values) -> float:
        return float(self.play([values] * len(TRUTH_SEEDS), TRUTH_SEEDS).mean())


PROBLEMS = [
    Problem("grower", ["trader", "grower"], OFF_SEASON=(0, 1), GLUT_FEAR=(0.01, 10, "log"), HUNGRY=(0.2, 1)),
    Problem(
        "sceptic",
        ["trader", "grower", "sceptic"],
        LEAST_SEASON=(0, 1),
        MOST_GLUT=(0.2, 5, "log"),
        MOST_RIVALS=(0, 3),
        PICKS_BY=["harvest", "month", "bargain"],
        SOIL_FOR_GREEDY_CROPS=(0, 1),
        CALM_MARKET=(0, 1.5),
        IMPATIENCE=(0, 1),
        RAIN_ENOUGH=(0, 0.8),
        HUNGRY=(0.2, 1),
        CASH_KEPT=(0, 8000),
    ),
    Problem(
        "trader",
        ["grower", "trader", "grower"],
        **dict.fromkeys(["CORN", "WHEAT", "CHICKPEA", "MATCHA", "QUINOA", "TURMERIC"], (0.4, 2.5, "log")),
        OFF_SEASON=(0, 1),
        TRUST_IN_SPOT=(0, 1.5),
        GLUT_FEAR=(0.02, 3, "log"),
        RIVAL_FEAR=(0.01, 3, "log"),
        HYPE_LOVE=(-0.5, 1),
        NITROGEN_COST=(0, 6000),
        LEAST_PROFIT=(0, 1000),
        DRY=(0, 1),
        ROOM_TO_WATER=(0, 0.4),
        HUNGRY=(0.2, 1),
        ASKING_PRICE=(0.5, 1.5),
        SELLING_FEAR=(0, 1),
        LONGEST_HOLD=(0, 6),
        FEEDS_FALLOW=[False, True],
    ),
]
