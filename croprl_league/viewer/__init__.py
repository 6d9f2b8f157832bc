"""The replay page: one HTML document that needs no network, put together from the files beside this one."""

from croprl_league.viewer.page import document, file_page, play_page, replay_page

__all__ = ["document", "file_page", "play_page", "replay_page"]
