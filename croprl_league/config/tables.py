"""The default crop, market and weather tables, and the difficulty tiers."""

from typing import Any

Table = dict[str, dict[str, Any]]


def _table(columns: str, **rows: tuple[Any, ...]) -> Table:
    return {name: dict(zip(columns.split(), row, strict=True)) for name, row in rows.items()}


CROP_PARAMS = _table(
    """seedCost growthMonths baseYieldTons nitrogenImpact minimumNitrogen optimalWaterLevel waterUtilised
       irrigateAmount optimalSeasons hypePremium""",
    CORN=(800, 4, 8, -0.08, 0.30, 0.60, 0.45, 0.30, ["MONSOON"], 1),
    WHEAT=(500, 3, 5, -0.07, 0.20, 0.40, 0.30, 0.20, ["WINTER"], 1),
    CHICKPEA=(200, 3, 3, 0.05, 0.10, 0.30, 0.15, 0.15, ["WINTER", "SPRING"], 1),
    MATCHA=(1500, 5, 2, -0.12, 0.25, 0.50, 0.30, 0.25, ["SUMMER", "MONSOON"], 2.5),
    QUINOA=(900, 3, 3, -0.06, 0.15, 0.35, 0.25, 0.18, ["SPRING", "SUMMER"], 2.0),
    TURMERIC=(600, 4, 4, -0.04, 0.15, 0.40, 0.35, 0.20, ["MONSOON", "WINTER"], 2.0),
)

MARKET_PARAMS = _table(
    "base I0 T below_func below_target above_func above_target",
    CORN=(1200, 12, 8, "linear", 0.10, "linear", 0.30),
    WHEAT=(800, 7.5, 5, "sqrt", 0.10, "linear", 0.25),
    CHICKPEA=(500, 6, 3, "sqrt", 0.15, "log", 0.10),
    MATCHA=(2500, 4, 2, "linear", 0.30, "sq", 0.60),
    QUINOA=(1800, 3, 3, "linear", 0.20, "linear", 0.40),
    TURMERIC=(1200, 6, 4, "log", 0.10, "sqrt", 0.35),
)

WEATHER_BASELINES = {"MONSOON": 0.8, "WINTER": 0.2, "SPRING": 0.4, "SUMMER": 0.05}

SEASONAL_MULTIPLIERS = [0.95] * 3 + [1.15] * 2 + [1.0] * 4 + [0.95] * 3

DIFFICULTIES = _table("initialCash baseInterestRate", easy=(15000, 0), medium=(10000, 0.08), hard=(7000, 0.12))


def overlay(*tables: Table) -> Table:
    """A new table with each later one on top, per row and per key."""
    merged: Table = {}
    for table in tables:
        for name, row in table.items():
            merged[name] = merged.get(name, {}) | row
    return merged
