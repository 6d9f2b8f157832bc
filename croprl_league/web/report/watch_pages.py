"""Pages from which replays can be watched offline.

A page on disk may not read the files beside it, so each game that the report links to gets a page that holds its
gzipped replay. Our viewer is small enough to go into each. Kaggle's visualizers take up to 15 MB, so their pages hand
the replay to one shared player in a frame, as Kaggle's own site does.
"""

import base64
from collections.abc import Iterable
from pathlib import Path

from croprl_league import viewer
from croprl_league.league.store import Store
from croprl_league.replays.pages import empty_player
from croprl_league.replays.replay import load_replay
from croprl_league.web.report.rendering import render

MAX_PAGES = 500
MAX_BYTES = 64 * 2**20  # of replays in them


def write_watch_pages(store: Store, replays: Iterable[str | None]) -> dict[str, str]:
    """A link from the run's folder for each replay that got a page. The first get one, as far as the limits allow."""
    folder, links, size, player = store.folder / "pages", dict[str, str](), 0, ""
    for replay in dict.fromkeys(replays):
        if len(links) == MAX_PAGES or size > MAX_BYTES:
            break
        if not replay or not (path := Path(replay)).is_file():
            continue
        player = player or empty_player(load_replay(path).game)
        content, name = path.read_bytes(), path.name.removesuffix(".json.gz")
        if player == viewer.document():
            page = viewer.file_page(path.name, content)
        else:
            page = render("watch.html", title=name, file_name=path.name, replay=base64.b64encode(content).decode())
        folder.mkdir(exist_ok=True)
        (folder / f"watch-{name}.html").write_text(page, encoding="utf-8")
        links[replay], size = f"pages/watch-{name}.html", size + len(content)
    if links and player != viewer.document():
        (folder / "player.html").write_text(player, encoding="utf-8")
    return links
