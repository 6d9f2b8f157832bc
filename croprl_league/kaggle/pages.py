"""A replay of any game as a page to open."""

import json

from croprl_league import viewer
from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.text import defuse


def replay_page(replay: Json) -> str:
    """One HTML document: CropRL in this project's viewer, and other games in their own."""
    if replay["name"] == "croprl":
        return viewer.replay_page(replay)
    from croprl_league.games.interpreted import kaggle_environments  # slow, and CropRL doesn't need it

    try:
        env = kaggle_environments.make(replay["name"])
    except kaggle_environments.errors.InvalidArgument:
        raise InputError(
            f"The replay is of {replay['name']!r:.60}, which is not a game of kaggle-environments."
        ) from None
    # Kaggle's pages embed the episode as it is, and this one may come from anywhere.
    episode = json.loads(defuse(json.dumps(replay, ensure_ascii=False)))
    agents = [{"index": seat, "name": name} for seat, name in enumerate(episode.get("info", {}).get("TeamNames", []))]
    return str(env.render(mode="html", environment=episode, agents=agents, playing=True, controls=True, step=0))
