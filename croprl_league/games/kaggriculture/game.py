"""Kaggle's Kaggriculture, with this project's climates."""

from collections.abc import Mapping
from typing import Any

from croprl_league.config.climates import (
    bundled_climates,
    climate_settings_schema,
    market_overrides,
    with_climate_loaded,
)
from croprl_league.config.market import PriceTable
from croprl_league.config.resolve import as_mapping
from croprl_league.config.variants import Variant, climate_variants
from croprl_league.games.interface import Json
from croprl_league.games.kaggle.game import KaggleGame
from croprl_league.games.kaggriculture.accounts import BOOKKEEPING
from croprl_league.games.kaggriculture.engine import RULES, FarmEngine

_LARGEST_BOARD = 100  # Kaggle sets no limit, and every step sends the whole board
_SHAPES = ("linear", "sq", "sqrt", "log", "log10", "hinge")


class Kaggriculture(KaggleGame):
    engine = FarmEngine
    bookkeeping = BOOKKEEPING
    unrepeatable_bots = ("random",)
    showcase = ("starter",)
    starter = "starter"

    def __init__(self) -> None:
        super().__init__("kaggriculture")
        self._prices = PriceTable(self.name, RULES.MARKET_PARAMS, _SHAPES)
        self.climates = tuple(bundled_climates())

    def variants(self) -> dict[str, Variant]:
        return climate_variants(players=2)

    def settings_schema(self) -> dict[str, Json]:
        schema = super().settings_schema()
        schema["boardSize"] = schema["boardSize"] | {"maximum": _LARGEST_BOARD}
        return schema | climate_settings_schema(self._prices)

    def check_settings(self, settings: Mapping[str, Any] | None) -> Json:
        return super().check_settings(with_climate_loaded(as_mapping(settings), self._prices))

    def kaggle_configuration(self, settings: Json, seed: int, players: int | None = None) -> Json:
        """The game knows nothing of climates: it gets only the overrides, so `standard` is exactly Kaggle's game."""
        plain = {key: value for key, value in settings.items() if key not in ("marketClimate", "customClimate")}
        return plain | {"seed": seed, "marketParams": market_overrides(settings, self._prices, seed)}
