"""A round robin, a gauntlet or a comparison in a folder: planned once, stored game by game, and resumable."""
