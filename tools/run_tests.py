"""Runs the tests on all cores. Arguments go to pytest."""

import subprocess
import sys

import _bootstrap

if __name__ == "__main__":
    _bootstrap.require("dev")
    sys.exit(subprocess.call([sys.executable, "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=_bootstrap.ROOT))
