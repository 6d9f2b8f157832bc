"""Runs the tutorial notebook, and checks that it shows what its text says."""

import html
import os
import re
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tests.commands import ROOT

NOTEBOOK = ROOT / "examples" / "tutorial.ipynb"


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def printed(cell):
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", "".join(output.get("text", "") for output in cell.outputs))


def test_it_is_saved_without_outputs():
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbformat.validate(notebook)
    assert all(not cell.outputs and cell.execution_count is None for cell in code_cells(notebook))


def drawn(cell):
    (output,) = (output["data"] for output in cell.outputs if output.output_type == "execute_result")
    return html.unescape(output.get("text/html", output["text/plain"]))


def test_it_runs_from_a_function_to_a_submission(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()

    _, idea, _, broken, fixed, ranked, compared, watched, tuned, lab, packed = code_cells(notebook)
    assert "starter is the strongest" in drawn(idea) and "6/6" in printed(idea)
    assert "AttributeError" in printed(broken) and drawn(fixed) == "True"
    assert "irrigation" in drawn(ranked)
    assert "is better than mybot" in drawn(compared)
    assert '"mistakes":[{' in drawn(watched)
    assert "WATER_BELOW" in drawn(tuned) and "Versions of mine" in drawn(lab)
    assert "submission.tar.gz" in drawn(packed)
