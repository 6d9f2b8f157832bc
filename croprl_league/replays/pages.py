"""A replay of any game as a page to open."""

from collections.abc import Sequence

from croprl_league.errors import InputError
from croprl_league.games import load_game
from croprl_league.games.interface import Json


def replay_page(replay: Json, mistakes: Sequence[Json] | None = None, file_name: str | None = None) -> str:
    """One HTML document, in the game's own viewer.

    `mistakes` are a review's, each with its `seat`, and become key moments. `file_name` goes into copied tests.
    """
    notes = {"mistakes": mistakes, "file_name": file_name}
    info = replay.get("info", {}) | {key: value for key, value in notes.items() if value is not None}
    try:
        return load_game(replay["name"]).page(replay | {"info": info})
    except RecursionError:
        raise InputError("The replay is not a Kaggle episode: it is nested too deeply.") from None


def empty_player(game: str) -> str:
    """The same document with no episode in it, for a page that hands it one in a frame."""
    return load_game(game).page(None)
