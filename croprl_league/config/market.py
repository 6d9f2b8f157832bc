"""The schema of a price table, which CropRL and Kaggriculture share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from croprl_league.config.tables import MARKET_PARAMS, Table
from croprl_league.config.validation import Schema, number
from croprl_league.sim.names import SHAPE_NAMES


def table_schema(description: str, rows: Sequence[str], columns: dict[str, Schema]) -> Schema:
    """Sparse overrides. Rows are described once; `properties` only lists their names, to catch a misspelt one."""
    return {
        "description": description,
        "title": "crop",
        "type": ["object"],  # Kaggle turns a wrong-typed value of a plain "object" into the default, silently
        "default": {},
        "properties": {row: {} for row in rows},
        "patternProperties": {"": {"type": ["object"], "properties": columns}},
    }


@dataclass(frozen=True, eq=False)
class PriceTable:
    """A game's default curves, and the shapes that its rules know."""

    game: str
    defaults: Table
    shapes: tuple[str, ...]

    @cached_property
    def schema(self) -> Schema:
        shape = {"type": "string", "enum": list(self.shapes)}
        columns = {
            "base": number("The price that spot tends to, before seasons, hype and inflation.", 0.01, 1e9),
            "I0": number("The supply that clears at exactly the spot price.", 0, 1e9),
            "T": number("One field's full harvest: the yardstick of both curves.", 0.01, 1e9),
            "below_func": {"description": "The curve's shape when supply is under I0.", **shape},
            "below_target": number("The price's rise, as a fraction, when supply is T under I0.", 0, 1000),
            "above_func": {"description": "The curve's shape when supply is over I0.", **shape},
            "above_target": number("The price's fall, as a fraction, when supply is T over I0.", 0, 1000),
        }
        return table_schema("Changes to the price table, on top of the climate's.", list(self.defaults), columns)


CROPRL_PRICES = PriceTable("croprl", MARKET_PARAMS, SHAPE_NAMES)
