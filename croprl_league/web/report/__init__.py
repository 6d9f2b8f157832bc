"""A run's report: one HTML page that needs no network and no script."""

from croprl_league.web.report.page import report_page, write_report

__all__ = ["report_page", "write_report"]
