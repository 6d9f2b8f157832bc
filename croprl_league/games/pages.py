"""What the pages of most games share: the episode made safe to embed, and a plain page that shows any game."""

import json
from pathlib import Path
from typing import Any

from croprl_league.errors import InputError
from croprl_league.text import defuse


def page_data(replay: dict[str, Any] | None) -> dict[str, Any]:
    """A page's `window.kaggle`. It is embedded as it is, and the replay may come from anywhere."""
    if replay is None:
        return {"environment": None}
    episode = json.loads(defuse(json.dumps(replay, ensure_ascii=False)))
    names = episode.get("info", {}).get("TeamNames") or []
    if not isinstance(names, list):
        raise InputError("The replay is not a Kaggle episode: its info.TeamNames is not a list.")
    agents = [{"index": seat, "name": name} for seat, name in enumerate(names)]
    return {"environment": episode, "agents": agents, "playing": True, "controls": True, "step": 0}


def plain_page(replay: dict[str, Any] | None) -> str:
    document = Path(__file__).with_name("plain_page.html").read_text("utf-8")
    return document.replace("</head>", f"<script>window.kaggle = {json.dumps(page_data(replay))};</script></head>", 1)
