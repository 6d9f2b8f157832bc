"""Placings, ratings and tests: arrays in, numbers out. Nothing here reads or writes anything."""
