"""A run's report: one HTML page that needs no network and no script."""

from croprl_league.web.report.page import write_report

__all__ = ["write_report"]
