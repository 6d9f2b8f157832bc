"""CropRL's settings, which are sparse and the user's, become a configuration, which is whole and one episode's."""

from collections.abc import Mapping
from typing import Any

from croprl_league.config import tables
from croprl_league.config.climates import as_chosen, market_overrides, with_climate_loaded
from croprl_league.config.market import CROPRL_PRICES
from croprl_league.config.schema import settings_schema
from croprl_league.config.validation import Schema, checked
from croprl_league.errors import InputError

Settings = dict[str, Any]


def as_mapping(settings: object) -> Mapping[str, Any]:
    if settings is not None and not isinstance(settings, Mapping):
        raise InputError(f'The configuration is {settings!r:.80}, but must be an object, as {{"seed": 7}}.')
    # Kaggle adds this key to the configuration that it hands a bot file, which may pass it on to make().
    return {key: value for key, value in (settings or {}).items() if key != "__raw_path__"}


def check_against(settings: Mapping[str, Any], schema: dict[str, Schema]) -> Settings:
    """A checked copy of the settings, without those that only repeat a default."""
    given = checked(settings, {"properties": schema})
    return {key: value for key, value in given.items() if value != schema[key].get("default")}


def check_settings(settings: Mapping[str, Any] | None) -> Settings:
    return check_against(with_climate_loaded(as_mapping(settings), CROPRL_PRICES), settings_schema())


def resolve(settings: Settings, seed: int) -> dict[str, Any]:
    """The configuration that bots see, from checked settings. It never holds the seed, and shares lists with them."""
    configuration = {key: schema["default"] for key, schema in settings_schema().items() if "default" in schema}
    configuration |= tables.DIFFICULTIES[settings.get("difficulty", configuration["difficulty"])] | as_chosen(settings)
    return configuration | {
        "seed": None,
        "cropParams": tables.overlay(tables.CROP_PARAMS, configuration["cropParams"]),
        "marketParams": tables.overlay(tables.MARKET_PARAMS, market_overrides(settings, CROPRL_PRICES, seed)),
        "weatherSeasonalBaselines": tables.WEATHER_BASELINES | configuration["weatherSeasonalBaselines"],
    }
