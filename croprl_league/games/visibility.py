"""What a seat may see of a step in Kaggle's format."""

from croprl_league.games.interface import Json


def visible(own: Json, first: Json, schema: Json) -> Json:
    """A seat's own fields, with seat 0's shared ones and without the hidden ones."""
    seen = dict(own)
    for key, field in schema.items():
        if field.get("hidden"):
            seen.pop(key, None)
        elif field.get("shared") and key in first:
            seen[key] = first[key]
        elif "properties" in field and isinstance(own.get(key), dict) and isinstance(first.get(key), dict):
            seen[key] = visible(own[key], first[key], field["properties"])
    return seen
