"""A replay of any game as a page to open."""

import json
from typing import Any

from croprl_league import viewer
from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.text import defuse


def replay_page(replay: Json) -> str:
    """One HTML document: CropRL in this project's viewer, and other games in their own."""
    try:
        return viewer.replay_page(replay) if replay["name"] == "croprl" else _visualizer_page(replay)
    except RecursionError:
        raise InputError("The replay is not a Kaggle episode: it is nested too deeply.") from None


def _visualizer_page(replay: Json) -> str:
    # Kaggle's pages embed the episode as it is, and this one may come from anywhere.
    episode = json.loads(defuse(json.dumps(replay, ensure_ascii=False)))
    names = episode.get("info", {}).get("TeamNames") or []
    if not isinstance(names, list):
        raise InputError("The replay is not a Kaggle episode: its info.TeamNames is not a list.")
    agents = [{"index": seat, "name": name} for seat, name in enumerate(names)]
    return _kaggle_page(replay["name"], environment=episode, agents=agents, playing=True, controls=True, step=0)


def empty_player(game: str) -> str:
    """The same document with no episode in it, for a page that hands it one in a frame."""
    return viewer.document() if game == "croprl" else _kaggle_page(game, environment=None)


def _kaggle_page(game: str, **options: Any) -> str:
    from croprl_league.games.kaggle.game import kaggle_environments  # slow, and CropRL doesn't need it

    try:
        env = kaggle_environments.make(game)
    except kaggle_environments.errors.InvalidArgument:
        raise InputError(f"The replay is of {game!r:.60}, which is not a game of kaggle-environments.") from None
    return str(env.render(mode="html", **options))
