"""Which parts of a recorded step a seat's bot saw."""

from croprl_league.games.interface import Json


def visible(own: Json, first: Json, schema: Json) -> Json:
    """A seat's own fields, with seat 0's shared ones and without the hidden ones."""
    seen = dict(own)
    for key, field in schema.items():
        if field.get("hidden"):
            seen.pop(key, None)
        elif field.get("shared") and key in first:
            seen[key] = first[key]
        elif isinstance(own.get(key), dict) and isinstance(first.get(key), dict) and "properties" in field:
            seen[key] = visible(own[key], first[key], field["properties"])
    return seen


def has_private_parts(field: Json) -> bool:
    """Whether `visible` would change anything inside this field."""
    parts = () if field.get("shared") else field.get("properties", {}).values()
    return any(part.get("hidden") or part.get("shared") or has_private_parts(part) for part in parts)
