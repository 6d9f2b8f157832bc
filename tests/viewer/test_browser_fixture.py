import pytest

from tests.browser import leaves_loopback


def test_errors_in_a_page_are_noticed(page, page_problems):
    page.set_content("<script>console.error('logged'); alert('shown'); throw new Error('thrown')</script>")
    page.evaluate("0")
    assert sorted(page_problems) == ["console error: logged", "dialog: shown", "uncaught: thrown"]
    page_problems.clear()


@pytest.mark.parametrize(
    ("url", "leaves"),
    [
        ("https://cdn.example/app.js", True),
        ("http://localhost.example/", True),
        ("http://127.0.0.1:8000/games", False),
        ("http://[::1]/", False),
        ("file:///replay.html", False),
        ("data:,", False),
    ],
)
def test_only_loopback_counts_as_local(url, leaves):
    assert leaves_loopback(url) == leaves
