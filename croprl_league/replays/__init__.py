"""Replays of any game: reading, writing, verifying and showing them."""
