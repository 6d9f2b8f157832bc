"""Ends a run with what was skipped and how to get it. Under CI, which installs everything, such a skip fails."""

import os
import re
import shutil
import tomllib
from collections import Counter
from pathlib import Path

import pytest

_PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
EXTRA_OF = {  # by module; the first extra that brings it
    re.split(r"[^\w-]", requirement)[0].replace("-", "_"): extra
    for extra, requirements in reversed(_PROJECT["optional-dependencies"].items())
    for requirement in requirements
}
DEBIAN_PACKAGES = {"nginx": "nginx-light", "node": "nodejs"}  # where it isn't the program's name
_NOT_APPLICABLE = "Does not apply: "


def program(name, *other_names):
    """The path of a program that this test can't do without."""
    folders = f"{os.environ['PATH']}{os.pathsep}/usr/sbin"
    found = next(filter(None, (shutil.which(each, path=folders) for each in (name, *other_names))), None)
    return found or pytest.skip(f"No {name}. On Debian or Ubuntu: sudo apt install {DEBIAN_PACKAGES.get(name, name)}")


def does_not_apply(reason):
    """Skip a case that has nothing to test, whatever is installed."""
    pytest.skip(_NOT_APPLICABLE + reason)


def _reason(report):
    reason = report.longrepr[2].removeprefix("Skipped: ")
    module = re.search(r"No module named '(\w+)", reason)
    if module and (extra := EXTRA_OF.get(module[1])):
        return f"No extra '{extra}'. In the activated .venv: pip install --constraint constraints.txt -e '.[{extra}]'"
    return reason


def _judged(report):
    skipped = report.skipped and not hasattr(report, "wasxfail")
    if skipped and os.environ.get("CI") and not _reason(report).startswith(_NOT_APPLICABLE):
        report.outcome, report.longrepr = "failed", f"CI may not skip this. {_reason(report)}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _judged((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _judged((yield))


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get("skipped", [])
    missed = Counter(reason for reason in map(_reason, reports) if not reason.startswith(_NOT_APPLICABLE))
    if reports:
        terminalreporter.section("what was skipped")
    for reason, count in missed.most_common():
        files = sorted({report.nodeid.split("::")[0] for report in reports if _reason(report) == reason})
        more = f" and {len(files) - 3} more" * (len(files) > 3)
        terminalreporter.line(f"{count:4}  {reason}\n      in {', '.join(files[:3])}{more}")
    if rest := len(reports) - missed.total():
        terminalreporter.line(f"{rest:4}  Cases with nothing to test, such as a game with no bot. -rs lists them.")
