import pytest

from croprl_league import viewer
from tests.viewer.replays import village_replay


@pytest.fixture
def replay():
    return village_replay()


@pytest.fixture
def open_html(page, tmp_path):
    """Opens a document from a file. The page may ask for nothing else, not even on this machine."""
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    file = tmp_path / "replay é.html"

    def open_document(html, fragment=""):
        file.write_text(html, encoding="utf-8")
        page.goto("about:blank")
        page.goto(file.as_uri() + fragment)

    yield open_document
    assert {url.partition("#")[0] for url in requests} <= {file.as_uri()}


@pytest.fixture
def watch(open_html):
    """Opens a replay, paused at a step."""
    return lambda replay, step=0, seat=0: open_html(viewer.replay_page(replay), f"#step={step}&seat={seat}")
