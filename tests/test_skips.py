import os
import subprocess
import sys

import pytest

from tests.commands import ROOT

TESTS = """
import pytest
from tests.skips import does_not_apply, program
def test_tool(): program("no-such-tool")
def test_nothing(): does_not_apply("it has none")
@pytest.mark.skipif(True, reason="Bots can't be confined here.")
def test_marked(): pass
"""
WHOLE_FILE = "import sys, pytest\nsys.modules['torch'] = None\npytest.importorskip('torch.nn')"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "test_some.py").write_text(TESTS)
    (tmp_path / "test_whole.py").write_text(WHOLE_FILE)

    def run(ci):
        command = [sys.executable, "-m", "pytest", "-p", "tests.skips", "--continue-on-collection-errors"]
        environment = os.environ | {"CI": ci, "PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_a_run_ends_with_what_it_skipped_and_how_to_get_it(run):
    done = run(ci="")
    ending = done.stdout.split("what was skipped")[1]
    assert done.returncode == 0 and "4 skipped" in ending
    assert "apt install no-such-tool" in ending and "-e '.[train]'" in ending and "can't be confined" in ending


def test_under_ci_only_a_case_that_does_not_apply_may_skip(run):
    done = run(ci="true")
    assert done.returncode == 1 and "1 failed, 1 skipped, 2 errors" in done.stdout
