"""Runs the tutorial notebook, and checks that it shows what its text says."""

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


def test_it_runs_from_a_broken_bot_to_the_leaderboard(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()

    # A `!` command that fails does not fail its cell, so each one's output is checked.
    _, _, broken, fixed, ranked, compared, watched, league = code_cells(notebook)
    assert "AttributeError" in printed(broken)
    assert re.search(r"standard +DONE +\S+ +\S+ +0\b", printed(fixed))
    assert "Irrigation" in printed(ranked)
    assert "mybot is better than old" in printed(compared)
    assert any("<iframe" in output.get("data", {}).get("text/html", "") for output in watched.outputs)
    assert re.search(r"^\d+ +Green Acres +mybot", printed(league), flags=re.MULTILINE)
    assert "Error" not in printed(league)
