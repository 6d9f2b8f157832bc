"""Fixtures for every test folder."""

from tests.arena import arena, bank, launcher, open_arena
from tests.browser import browser, page, page_problems

__all__ = ["arena", "bank", "browser", "launcher", "open_arena", "page", "page_problems"]
