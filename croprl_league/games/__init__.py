"""The games that a league can play, behind one small interface."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # bots' processes import parcels.py, and so this
    from croprl_league.games.interface import Game

# The games with a folder of their own. Each is imported on first use.
REGISTRY = {
    "croprl": "croprl_league.games.croprl.game:CropRL",
    "kaggriculture": "croprl_league.games.kaggriculture.game:Kaggriculture",
}
FEATURED_GAMES = tuple(REGISTRY)
DEFAULT_GAME = FEATURED_GAMES[0]


@cache
def load_game(name: str) -> "Game":
    """A game of the registry, or any other game of kaggle-environments."""
    from pkgutil import resolve_name

    name = name.casefold()
    if name in REGISTRY:
        game: Game = resolve_name(REGISTRY[name])()
        return game
    from croprl_league.games.kaggle.catalogue import kaggle_game

    return kaggle_game(name, others=FEATURED_GAMES)
