"""manifest.json and the tables in RULES.md, written from the code."""
