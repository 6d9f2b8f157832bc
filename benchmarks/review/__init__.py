"""Measures `croprl review` against the real bots. See __main__.py."""
