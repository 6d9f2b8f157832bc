"""Headless Chromium for tests and benchmarks of the project's pages."""

from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from tests.skips import program

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


@contextmanager
def launch_chromium():
    from playwright.sync_api import expect, sync_playwright  # slow to import, and most tests need no browser

    expect.set_options(timeout=30_000)  # a loaded machine needs more than the default five seconds
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program(*_PROGRAMS), args=_QUIET)


def leaves_loopback(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https", "ws", "wss") and parts.hostname not in _LOOPBACK


# Not for the whole session: Playwright keeps an asyncio loop running, and asyncio.run() refuses to start beside it.
@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture
def page_problems():
    """What went wrong in `page`. A test that provokes an error, such as a 404, checks this list and clears it."""
    return []


@pytest.fixture
def page(browser, page_problems):
    """A page that fails its test on a console error, an uncaught exception, a dialog or a request past loopback."""

    def block(route):
        page_problems.append(f"request to {route.request.url}")
        route.abort()

    def note_error(message):
        if message.type == "error":
            page_problems.append(f"console error: {message.text}")

    def dismiss(dialog):
        page_problems.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.route(leaves_loopback, block)
        context.on("console", note_error)
        context.on("dialog", dismiss)
        context.on("weberror", lambda error: page_problems.append(f"uncaught: {error.error}"))
        yield context.new_page()
    assert not page_problems
