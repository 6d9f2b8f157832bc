"""The games that a league can play, behind one small interface."""

from functools import cache

from croprl_league.games.interface import Game

FEATURED_GAMES = ("croprl", "kaggriculture")


@cache
def load_game(name: str) -> Game:
    """CropRL, Kaggriculture, or any other game of kaggle-environments. Each imports only what it needs."""
    name = name.casefold()
    if name == "croprl":
        from croprl_league.games.croprl.game import CropRL

        return CropRL()
    if name == "kaggriculture":
        from croprl_league.games.kaggriculture.game import Kaggriculture

        return Kaggriculture()
    from croprl_league.games.kaggle.game import KaggleGame

    return KaggleGame(name)
