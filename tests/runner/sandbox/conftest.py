"""Every test in this folder runs in both tiers of the sandbox."""

import pytest

from croprl_league.runner.process.child import sandbox_problem
from croprl_league.runner.process.launcher import Launcher
from tests.arena import Arena


@pytest.fixture(scope="package", params=["namespaces", "landlock"])
def tiered_launcher(request):
    if sandbox_problem():
        pytest.skip(f"Bots can't be confined here: {sandbox_problem()}.")
    with Launcher(namespaces=request.param == "namespaces") as launcher:
        if request.param == "namespaces" and not launcher.has_namespaces():
            pytest.skip("This kernel forbids user namespaces. Docker and some versions of Ubuntu do so by default.")
        yield launcher


@pytest.fixture
def arena(tiered_launcher, tmp_path):
    return Arena(tiered_launcher, tmp_path)
