"""Joins the viewer's markup, styles and modules into one document, and embeds an episode in it."""

import base64
import json
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from croprl_league.config.tables import MARKET_PARAMS
from croprl_league.sim import names

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import [^;]+ from "(.+)";\n', re.MULTILINE)
_SLOT = re.compile(r"/\* (styles|game|scripts) \*/")
_EPISODE_SLOT = "</head>"  # Kaggle puts its episode before the first of these, and so do we


@cache
def document() -> str:
    """The viewer as one whole HTML document, with no episode in it."""
    parts = {
        "styles": "".join(_read(path) for path in sorted((_HERE / "styles").glob("*.css"))),
        "game": json.dumps(_game()),
        "scripts": _bundle(_HERE / "scripts"),
    }
    return _SLOT.sub(lambda slot: parts[slot[1]], _read(_HERE / "index.html"))


def replay_page(replay: dict[str, Any]) -> str:
    """The viewer with this episode in it. Nothing in the episode can become markup."""
    return _page({"environment": replay, "playing": True})


def file_page(name: str, content: bytes) -> str:
    """The viewer with a replay's file in it, unread. That is quicker to write, and smaller if it is gzipped."""
    return _page({"file": {"name": name, "base64": base64.b64encode(content).decode()}, "playing": True})


def play_page(episode: dict[str, Any], seat: int) -> str:
    """The viewer with the controls of one seat, which post its moves to `move` beside the page's own address."""
    return _page({"environment": episode, "you": seat})


def _page(content: dict[str, Any]) -> str:
    payload = _strict_json(content).replace("<", r"\u003c").replace("&", r"\u0026")  # safe in a notebook's srcdoc too
    return document().replace(_EPISODE_SLOT, payload + _EPISODE_SLOT, 1)


def _strict_json(value: Any) -> str:
    try:
        return json.dumps(value, separators=(",", ":"), allow_nan=False)
    except ValueError:  # browsers refuse NaN and Infinity
        return _strict_json(json.loads(json.dumps(value), parse_constant=lambda _: None))


def _game() -> dict[str, Any]:
    """What the page must know and a replay doesn't say."""
    return {
        "actionNames": names.ACTION_NAMES,
        "seasonOfMonth": [names.SEASON_NAMES[season] for season in names.SEASON_OF_MONTH],
        "messageLength": names.MESSAGE_LENGTH,
        "maxFarms": names.MAX_FARMS,
        "defaultMarket": MARKET_PARAMS,
    }


def _bundle(folder: Path) -> str:
    """The modules as one, each after those that it imports. So their top-level names must all differ."""
    sources = {path.resolve(): _read(path) for path in sorted(folder.rglob("*.js"))}
    imports = {
        path: [(path.parent / name).resolve() for name in _IMPORT.findall(source)] for path, source in sources.items()
    }
    script = "".join(_IMPORT.sub("", sources[path]) for path in TopologicalSorter(imports).static_order())
    script = re.sub(r"^export ", "", script, flags=re.MULTILINE)
    # ASCII only, so that the page survives being saved in any system's default encoding.
    return re.sub(r"[^\x00-\x7f]", lambda char: json.dumps(char[0]).strip('"'), script)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
