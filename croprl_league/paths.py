"""Where the bundled files are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
BOTS = BUNDLED / "bots"
CLIMATES = BUNDLED / "climates"
RULEBOOK = BUNDLED / "RULES.md"
