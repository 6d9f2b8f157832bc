"""Generate manifest.json and the tables in RULES.md. With --check, only say whether they are up to date."""

import _bootstrap  # noqa: F401

from croprl_league.cli.generated.manifest import build_manifest

if __name__ == "__main__":
    build_manifest()
