"""When two names are the same, and which comes first."""

import re
import unicodedata
from typing import Any

from natsort import natsort_key

from croprl_league.text import defuse

_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})  # these don't decompose


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", defuse(" ".join(name.split()))).casefold()


def unaccented(name: str) -> str:
    letters = unicodedata.normalize("NFKD", folded(name)).translate(_STROKED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def name_order(name: str) -> tuple[Any, ...]:
    """A sort key: Émile is among the Es, and Team 2 is before Team 10."""
    return natsort_key(unaccented(name)), name


def slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", unaccented(name)))
