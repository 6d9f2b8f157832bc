import sys

from tests.commands import ROOT, run
from tests.leagues import needs_confinement


@needs_confinement
def test_a_few_kills_lose_nothing_and_leave_nothing():
    done = run("--kills", 3, "--longest", 0.5, cwd=ROOT, program=[sys.executable, "-m", "benchmarks.crashes"])
    assert "    0  an accepted submission was lost" in done.stdout
    assert "    0  a process outlived the server" in done.stdout
