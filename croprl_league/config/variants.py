"""Named ways to play: a number of seats and some settings."""

from dataclasses import dataclass, field
from typing import Any

from croprl_league.config.climates import STANDARD, bundled_climates

_SMALLHOLDER = {
    "maxMonths": 36,  # short enough for a slow start to cost
    "initialCash": 200,  # one sowing of chickpea
    "baseInterestRate": 0.18,
    "monthlyFixedCost": 0,  # so that a bot which never borrows is poor, but not bankrupt
    "initialSoilNitrogen": 0.1,
    "costFertilize": 1600,
    "marketParams": {"CHICKPEA": {"base": 300}},  # it is grown for the soil, and is no way to save up
}


@dataclass(frozen=True)
class Variant:
    description: str
    players: int
    configuration: dict[str, Any] = field(default_factory=dict)


def climate_variants(players: int) -> dict[str, Variant]:
    """`standard`, and a wild market for each other climate."""
    variants = {STANDARD: Variant("The default game.", players)}
    for name, climate in bundled_climates().items():
        if name != STANDARD:
            variants[f"wild-market-{name}"] = Variant(climate.get("description", ""), players, {"marketClimate": name})
    return variants


def croprl_variants() -> dict[str, Variant]:
    return climate_variants(players=4) | {
        "duel": Variant("One against one.", 2),
        "village": Variant("Eight farms crowd one market.", 8),
        "solo": Variant("One farm, with time for everything.", 1, {"actionSlots": 16}),
        "easy": Variant("More cash, and free loans.", 4, {"difficulty": "easy"}),
        "hard": Variant("Less cash, and dear loans.", 4, {"difficulty": "hard"}),
        "smallholder": Variant(
            "Poor soil, dear fertilizer and no savings: rotate, and borrow with care.", 4, _SMALLHOLDER
        ),
        "text": Variant("A dashboard, and time for a language model.", 4, {"textObservation": True, "actTimeout": 120}),
    }
