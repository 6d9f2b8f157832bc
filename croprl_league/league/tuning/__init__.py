"""Searches for the values of a bot's constants that play best."""
