"""Fixtures for every test folder."""

from tests.browser import browser, page, page_problems

__all__ = ["browser", "page", "page_problems"]
