"""Runs every `python` and `sh` block of the docs, page by page, and follows every link."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.commands import ROOT
from tests.skips import EXTRA_OF

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
RUNNERS = {"python": [sys.executable], "sh": ["bash", "-e"]}


def blocks(page):
    return [token for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) if token.type == "fence"]


@pytest.mark.parametrize("page", [p for p in PAGES if any(b.info in RUNNERS for b in blocks(p))], ids=lambda p: p.name)
def test_the_samples_run(page, tmp_path):
    run_samples(page, ROOT, tmp_path)


def sample_environment():
    return os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def run_samples(page, checkout, tmp_path):
    for folder in "bots", "climates", "examples":
        shutil.copytree(checkout / folder, tmp_path / folder)
    (tmp_path / "tools").symlink_to(ROOT / "tools")
    environment, left_out = sample_environment(), None
    for block in blocks(page):
        if block.info in RUNNERS:
            (tmp_path / "sample").write_text(block.content, encoding="utf-8")
            command = [*RUNNERS[block.info], "sample"]
            done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=900)
            missing = re.search(f"No module named '({'|'.join(EXTRA_OF)})'", done.stderr)
            if done.returncode and missing and not find_spec(missing[1]):
                left_out = missing[0]
            else:
                assert done.returncode == 0, f"{page.name} line {block.map[0] + 1}\n{done.stdout}{done.stderr}"
    if left_out:
        pytest.skip(left_out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_that_cannot_run_here_name_real_options(page):
    from croprl_league.cli.main import main

    for line in (line for block in blocks(page) if block.info == "console" for line in block.content.splitlines()):
        if found := re.search(r"(?:^|\s)croprl ([^#|]*)", line):
            command, words = main, found[1].split()
            while hasattr(command, "get_command"):
                command = command.get_command(None, words.pop(0))
            assert command, line
            known = {name for option in command.params for name in option.opts + option.secondary_opts}
            assert {word.split("=")[0] for word in words if word.startswith("--")} <= known | {"--help"}, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
