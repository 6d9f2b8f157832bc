"""Runs the real command line, as a user does."""

import json
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from croprl_league.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
CROPRL = [sys.executable, "-c", "from croprl_league.cli.main import main; main(prog_name='croprl')"]
SHORT = ("--config", '{"maxMonths": 6}')


def run(*arguments, cwd, program=CROPRL, status=0):
    done = subprocess.run([*program, *map(str, arguments)], cwd=cwd, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    assert "croprl_league" not in done.stderr or "Traceback" not in done.stderr, done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def invoke(*arguments, command=main, status=0):
    """Like `run`, but in this process: quicker, and it sees what a test has patched."""
    done = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def tool(name):
    return [sys.executable, str(ROOT / "tools" / name)]
