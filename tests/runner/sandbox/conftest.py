"""Every test in this folder runs in both tiers of the sandbox."""

import os

import pytest

from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.launcher import Launcher
from tests.arena import Arena


@pytest.fixture(scope="package", params=["namespaces", "landlock"])
def tiered_launcher(request):
    if sandbox_problem() and not os.environ.get("CI"):
        pytest.skip("can't confine here")
    with Launcher(namespaces=request.param == "namespaces") as launcher:
        if request.param == "namespaces" and not launcher.has_namespaces():
            (pytest.fail if os.environ.get("CI") else pytest.skip)("this kernel forbids user namespaces")
        yield launcher


@pytest.fixture
def arena(tiered_launcher, tmp_path):
    return Arena(tiered_launcher, tmp_path)
