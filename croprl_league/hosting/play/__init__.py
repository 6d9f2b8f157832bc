"""Chooses a league's next games, plays them, and says why when it can't."""
