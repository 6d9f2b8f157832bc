"""Measures whether the game rewards skill. Run it as `python -m benchmarks.balance`."""
