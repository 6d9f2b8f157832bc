"""Tries one bot outside a match: under Kaggle's own runner, or on the history of a recorded seat."""
