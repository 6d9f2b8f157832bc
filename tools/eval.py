"""A round robin between bots. The same as `croprl eval`."""

import sys

import _bootstrap  # noqa: F401

from croprl_league.cli.main import main

if __name__ == "__main__":
    main(["eval", *sys.argv[1:]], prog_name="croprl")
