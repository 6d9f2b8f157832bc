"""The generated parts of RULES.md. Each stands between `<!-- generated: NAME -->` and `<!-- end -->`."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from croprl_league.config import tables
from croprl_league.config.climates import bundled_climates
from croprl_league.config.market import CROPRL_PRICES
from croprl_league.config.schema import CROP_COLUMNS, settings_schema
from croprl_league.config.validation import Schema
from croprl_league.config.variants import croprl_variants
from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.croprl.specification import observation_schema
from croprl_league.sim import names

_BLOCK = re.compile(r"(<!-- generated: (\S+) -->\n)(?:(?!<!-- generated).)*?(<!-- end -->)", re.DOTALL)
_LINE_LENGTH = 140

# When each action is legal, and what it does.
_ACTIONS = {
    "WAIT": ("always", "Nothing. The month ends if every farmer waits."),
    "IRRIGATE": ("a crop stands, and cash ≥ `cost_irrigate`", "Water + `irrigateAmount`, up to the crop's optimum."),
    "FERTILIZE": ("cash ≥ `cost_fertilize`", "Nitrogen + `fertilizeNitrogenBoost`, up to 1."),
    "HARVEST_STORE": (
        "the crop's age is 1 or more",
        "Clears the field and stores the harvest, at age 0. What the store held is queued for sale. "
        "A harvest of 0 t leaves the store as it is.",
    ),
    "HARVEST_SELL": ("the crop's age is 1 or more", "Clears the field and queues the harvest for sale."),
    "SELL_INVENTORY": ("the store is not empty", "Queues all of the store for sale."),
    "TAKE_LOAN": ("you have no debt", "Cash and debt + `loanChunk`, inflated. Today's rate is locked in."),
    "REPAY_LOAN": ("you have debt, and cash ≥ debt", "Pays off all of it."),
    "POST_MESSAGE": (f"you have posted under {names.POSTS_PER_MONTH} times this month", "Posts to the forum."),
} | {
    f"PLANT_{name}": (f"the field is fallow, and cash ≥ `cost_seed_{crop}`", f"Plants crop {crop}.")
    for crop, name in enumerate(names.CROP_NAMES)
}


def with_fresh_tables(rulebook: str) -> str:
    if sorted(match[2] for match in _BLOCK.finditer(rulebook)) != sorted(_PARTS):
        raise InputError(f"RULES.md needs one pair of marker comments for each of: {', '.join(_PARTS)}.")
    return _BLOCK.sub(lambda match: f"{match[1]}{_PARTS[match[2]]()}\n{match[3]}", rulebook)


def _cell(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_cell(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    if isinstance(value, str):
        return " ".join(value.replace("|", r"\|").split())
    return json.dumps(value)


def _table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    titles = list(header)
    return "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in [titles, ["---"] * len(titles), *rows])


def _allowed(schema: Schema) -> Any:
    if "items" in schema:
        return f"a list: {_cell(_allowed(schema['items']))}"
    if "minimum" in schema:
        return " to ".join(f"{schema[end]:,}".removesuffix(".0") for end in ("minimum", "maximum"))
    return schema.get("enum") or ("true, false" if schema["type"] == "boolean" else "an object")


def _by_crop(table: tables.Table, columns: dict[str, Schema]) -> str:
    """A crop in each column, so that there is room for what each key means."""
    rows = [[f"`{key}`", *(row[key] for row in table.values()), columns[key]["description"]] for key in columns]
    return _table(["key", *table, "meaning"], [["id", *map(names.CROP_NAMES.index, table), ""], *rows])


def _settings() -> str:
    defaults = {"cropParams": "see Crops", "marketParams": "see The market"}
    defaults |= dict.fromkeys(tables.DIFFICULTIES["medium"], "by difficulty") | {"seed": "drawn"}
    defaults |= {"maxLogLength": "Kaggle's", "customClimate": "none"}
    rows = [
        [f"`{key}`", defaults.get(key, schema.get("default", "")), _allowed(schema), schema["description"]]
        for key, schema in settings_schema().items()
    ]
    return _table(["setting", "default", "allowed", "meaning"], rows)


def _climates() -> str:
    rows = []
    for name, climate in bundled_climates().items():
        changes = climate.get("marketParams", {}).get("croprl", {})
        if "sample" in climate:
            changes = {"drawn with": {key: json.dumps(value) for key, value in climate["sample"].items()}}
        cells = "; ".join(f"{crop} {_cell(row)}" for crop, row in changes.items())
        rows.append([f"`{name}`", climate.get("description", ""), cells or "none"])
    return _table(["climate", "in short", "changes"], rows)


def _observation_keys() -> str:
    rows = {}
    for key, schema in observation_schema().items():
        if not schema.get("hidden"):
            label = re.sub(r"_\d$", "_1` to `_6", key)
            rows[label] = [f"`{label}`", schema["type"], schema["description"]]
    return _table(["key", "type", "meaning"], rows.values())


def _sample_observation() -> str:
    episode = load_game("croprl").start({}, seed=7, players=2)
    post = {"action_id": names.POST_MESSAGE, "forum_message": "I will leave quinoa to you."}
    wait = ["WAIT", "WAIT"]
    for actions in ["PLANT_WHEAT", "PLANT_CHICKPEA"], wait, wait, wait, ["HARVEST_STORE", "HARVEST_SELL"], wait:
        episode.step(actions, {})
    episode.step(["PLANT_QUINOA", post], {})
    rounded = json.loads(json.dumps(episode.observation(0)), parse_float=lambda text: round(float(text), 2))
    order = list(observation_schema())
    return f"```json\n{_layout(dict(sorted(rounded.items(), key=lambda item: order.index(item[0]))))}\n```"


def _layout(value: Any, indent: str = "") -> str:
    """JSON in which only the objects that are too long for one line are spread out."""
    if len(text := json.dumps(value)) + len(indent) <= _LINE_LENGTH or not isinstance(value, dict):
        return text
    lines = ",\n".join(f'{indent}  "{key}": {_layout(item, indent + "  ")}' for key, item in value.items())
    return f"{{\n{lines}\n{indent}}}"


_PARTS: dict[str, Callable[[], str]] = {
    "version": lambda: f"These are the rules of version {names.RULES_VERSION}.",
    "actions": lambda: _table(
        ["id", "name", "legal when", "effect"],
        [[action, f"`{name}`", *_ACTIONS[name]] for action, name in enumerate(names.ACTION_NAMES)],
    ),
    "crops": lambda: _by_crop(tables.CROP_PARAMS, CROP_COLUMNS),
    "market": lambda: _by_crop(tables.MARKET_PARAMS, CROPRL_PRICES.schema["patternProperties"][""]["properties"]),
    "observation": _observation_keys,
    "sample": _sample_observation,
    "climates": _climates,
    "settings": _settings,
    "difficulty": lambda: _table(
        ["difficulty", *tables.DIFFICULTIES["medium"]],
        [[f"`{name}`", *row.values()] for name, row in tables.DIFFICULTIES.items()],
    ),
    "variants": lambda: _table(
        ["variant", "seats", "settings", "in short"],
        [[f"`{name}`", each.players, each.configuration, each.description] for name, each in croprl_variants().items()],
    ),
}
