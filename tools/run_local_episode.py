"""One game, as a page to open. The same as `croprl play`."""

import sys

import _bootstrap  # noqa: F401

from croprl_league.cli.main import main

if __name__ == "__main__":
    main(["play", *sys.argv[1:]], prog_name="croprl")
