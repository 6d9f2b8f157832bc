"""A replay as a page: in its game's own visualizer, or in a plain one where that couldn't show it."""

import json
from pathlib import Path
from typing import Any

from croprl_league.errors import InputError
from croprl_league.games.interface import Json
from croprl_league.games.kaggle.library import kaggle_environments
from croprl_league.text import defuse


def page(env: Any, replay: Json | None) -> str:
    options: Json = {"environment": None} if replay is None else _playing(replay)
    if _has_visualizer(env):
        return str(env.render(mode="html", logs=[], **options))
    return str(kaggle_environments.utils.get_player(options, Path(__file__).with_name("plain.html").read_text("utf-8")))


def _playing(replay: Json) -> Json:
    # Kaggle's pages embed the episode as it is, and this one may come from anywhere.
    episode = json.loads(defuse(json.dumps(replay, ensure_ascii=False)))
    names = episode.get("info", {}).get("TeamNames") or []
    if not isinstance(names, list):
        raise InputError("The replay is not a Kaggle episode: its info.TeamNames is not a list.")
    agents = [{"index": seat, "name": name} for seat, name in enumerate(names)]
    return {"environment": episode, "agents": agents, "playing": True, "controls": True, "step": 0}


def _has_visualizer(env: Any) -> bool:
    """One that is a whole document. The others are missing, or fetch their code from the internet."""
    renderer = env.html_renderer(*[env, "html"][: env.html_renderer.__code__.co_argcount])
    return isinstance(renderer, str) and renderer.lstrip().startswith("<")
