"""Climates: named changes to a game's price table, fixed or sampled from the episode's seed."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from croprl_league import paths
from croprl_league.config.market import PriceTable
from croprl_league.config.tables import Table, overlay
from croprl_league.config.validation import Schema, checked, number, read_json
from croprl_league.errors import InputError, choose
from croprl_league.seeds import keyed_bytes
from croprl_league.text import defuse, printable

Climate = dict[str, Any]

STANDARD = "standard"


def _range(description: str) -> Schema:
    factor = number("A factor.", 0.01, 100)
    return {"description": description, "type": ["array"], "items": factor, "minItems": 2, "maxItems": 2}


FILE_SCHEMA: Schema = {
    "type": ["object"],
    "properties": {
        "description": {"description": "What the climate does to the market.", "type": "string", "maxLength": 1000},
        "marketParams": {
            "description": "For each game, changes to its price table.",
            "type": ["object"],
            "patternProperties": {"": {"type": ["object"]}},
        },
        "sample": {
            "description": "Ranges from which each episode draws factors for each product.",
            "type": ["object"],
            "properties": {
                "base": _range("The lowest and highest factor on the base price, drawn log-uniformly."),
                "target": _range("The lowest and highest factor on each side's target, drawn uniformly."),
                "reshape": number("The chance that a side takes another of the shapes in the default table.", 0, 1),
            },
        },
    },
}


@cache
def bundled_climates() -> dict[str, Climate]:
    files = sorted(paths.CLIMATES.glob("*.json"), key=lambda path: (path.stem != STANDARD, path.stem))
    return {path.stem: _read_climate(path) for path in files}


def climate_settings_schema(prices: PriceTable) -> dict[str, Schema]:
    """The settings that every game with climates has."""
    name = {"description": "The climate's name.", "type": "string"}
    kept = {"description": "Marks the copy of a bundled climate that a run or a season keeps.", "type": "boolean"}
    return {
        "marketClimate": {
            "description": "The climate, which changes the price table.",
            "type": "string",
            "enum": list(bundled_climates()),
            "default": STANDARD,
        },
        "customClimate": {
            "description": "The content of a climate file of your own, which replaces marketClimate.",
            "type": ["object"],
            "properties": {"name": name, "bundled": kept, **FILE_SCHEMA["properties"]},
        },
        "marketParams": prices.schema,
    }


def with_climate_loaded(settings: Mapping[str, Any], prices: PriceTable) -> dict[str, Any]:
    """Settings that stand alone: a `marketClimate` that is a file's path gives way to the file's content."""
    settings = dict(settings)
    choice, source = settings.pop("marketClimate", None), "customClimate"
    if isinstance(choice, os.PathLike) or (isinstance(choice, str) and _is_path(choice)):
        path = Path(os.path.expanduser(choice))  # Path's own method raises for an unknown user
        settings["customClimate"], source = _read_climate(path) | {"name": path.stem}, str(path)
    elif choice is not None:
        settings["marketClimate"] = choose("climate", choice, bundled_climates())
        _check_bundled(settings["marketClimate"], prices)
    if settings.get("customClimate") is not None:
        settings["customClimate"] = _checked_for_game(settings["customClimate"], prices, source)
    return settings


def with_climate_kept(settings: Mapping[str, Any], game: str) -> dict[str, Any]:
    """Checked settings with a copy of their bundled climate, so that no edit or upgrade can change what they mean."""
    if "customClimate" in settings:
        return dict(settings)
    climate = chosen_climate(settings)
    copy = {"name": climate_name(settings), "bundled": True}
    if "sample" in climate:
        copy["sample"] = climate["sample"]
    if game in climate.get("marketParams", {}):
        copy["marketParams"] = {game: climate["marketParams"][game]}
    return {**settings, "customClimate": copy}


def as_chosen(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Without the copy that `with_climate_kept` adds. Bots and Kaggle's state get these."""
    return {key: value for key, value in settings.items() if key != "customClimate" or not value.get("bundled")}


def climate_name(settings: Mapping[str, Any]) -> str:
    if "customClimate" in settings:
        return str(settings["customClimate"].get("name", "custom"))
    return str(settings.get("marketClimate", STANDARD))


def chosen_climate(settings: Mapping[str, Any]) -> Climate:
    return settings["customClimate"] if "customClimate" in settings else bundled_climates()[climate_name(settings)]


def market_overrides(settings: Mapping[str, Any], prices: PriceTable, seed: int) -> Table:
    """The changes to a game's price table in one episode: the climate's, with explicit `marketParams` on top."""
    climate = chosen_climate(settings)
    changes = climate.get("marketParams", {}).get(prices.game, {})
    if "sample" in climate:
        columns = {key: column[0].tolist() for key, column in sample_markets(climate, prices, [seed]).items()}
        for key in "below_func", "above_func":
            columns[key] = [prices.shapes[shape] for shape in columns[key]]
        changes = {name: {key: columns[key][row] for key in columns} for row, name in enumerate(prices.defaults)}
    return overlay(changes, settings.get("marketParams", {}))


def sample_markets(climate: Climate, prices: PriceTable, seeds: Iterable[int]) -> dict[str, np.ndarray[Any, Any]]:
    """The columns that a sampled climate changes, each (seeds, products). Shapes are indices into `prices.shapes`."""
    rows, ranges = list(prices.defaults.values()), climate["sample"]
    stream = b"".join(keyed_bytes(seed, "climate", len(rows) * 7 * 4) for seed in seeds)
    draws = iter((np.frombuffer(stream, "<u4").reshape(-1, 7, len(rows)) / 2**32).swapaxes(0, 1))
    in_use = np.unique([prices.shapes.index(row[key]) for row in rows for key in ("below_func", "above_func")])

    low, high = ranges.get("base", (1, 1))
    columns = {"base": np.round([row["base"] for row in rows] * (low * (high / low) ** next(draws)), 2)}
    low, high = ranges.get("target", (1, 1))
    for side in "below", "above":
        factor = low + (high - low) * next(draws)
        columns[f"{side}_target"] = np.round([row[f"{side}_target"] for row in rows] * factor, 4)
        usual = np.searchsorted(in_use, [prices.shapes.index(row[f"{side}_func"]) for row in rows])
        shift = (next(draws) < ranges.get("reshape", 0)) * (1 + next(draws) * (len(in_use) - 1)).astype(int)
        columns[f"{side}_func"] = in_use[(usual + shift) % len(in_use)]
    return columns


def _is_path(choice: str) -> bool:
    return choice.lower().endswith(".json") or Path(choice).name != choice


def _read_climate(path: Path) -> Climate:
    climate: Climate = checked(read_json(path), FILE_SCHEMA, str(path))
    return climate


@cache
def _check_bundled(name: str, prices: PriceTable) -> None:
    """Anyone may add a file to the folder, so it gets the same checks as a file named by its path."""
    _checked_for_game(bundled_climates()[name], prices, str(paths.CLIMATES / f"{name}.json"))


def _checked_for_game(given: Any, prices: PriceTable, source: str) -> Climate:
    climate: Climate = checked(given, climate_settings_schema(prices)["customClimate"], source)
    tables = climate.get("marketParams")
    if tables and "sample" in climate:
        raise InputError(f"{source}: a climate has marketParams or sample, not both.")
    if tables:
        if prices.game not in tables:
            raise InputError(
                f"{source} has no marketParams.{prices.game}, so it would change nothing in this game. "
                f"Under marketParams come games' names, and it has {', '.join(map(repr, tables)):.200}."
            )
        climate["marketParams"] = {prices.game: checked(tables[prices.game], prices.schema, source)}
    for key in "base", "target":
        low, high = climate.get("sample", {}).get(key, (1, 1))
        if low > high:
            raise InputError(f"{source}: sample.{key} is [{low}, {high}], but the lower end comes first.")
    # Climate files get passed around, and these two end up in terminals and in Kaggle's pages.
    return climate | {key: printable(defuse(climate[key])) for key in ("name", "description") if key in climate}
