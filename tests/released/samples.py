"""Runs a release's docs and notebook, with its own bots and examples, against today's code. It takes some minutes.

Run: pytest tests/released/samples.py
"""

import subprocess

import nbformat
import pytest
from nbclient import NotebookClient

from tests.commands import ROOT
from tests.test_docs import run_samples, sample_environment
from tests.test_notebook import code_cells, printed

RELEASE = "fe261b2"


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, capture_output=True).stdout


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    subprocess.run(["tar", "-x"], input=git("archive", RELEASE), cwd=(folder := tmp_path_factory.mktemp("release")))
    return folder


@pytest.mark.parametrize("page", git("grep", "-lE", "^```(sh|python)", RELEASE, "--", "*.md").decode().split())
def test_its_samples_run(page, release, tmp_path):
    run_samples(release / page.partition(":")[2], release, tmp_path)


def test_its_notebook_runs(release, tmp_path):
    notebook = nbformat.read(release / "examples" / "tutorial.ipynb", as_version=4)
    NotebookClient(notebook, timeout=900).execute(env=sample_environment() | {"TMPDIR": str(tmp_path)})
    _, _, broken, fixed, ranked, compared, _, league = map(printed, code_cells(notebook))
    assert "AttributeError" in broken and "Error" not in fixed
    assert "irrigation" in ranked and "is better than" in compared and "Green Acres" in league
