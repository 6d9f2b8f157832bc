"""The search itself: candidates and seeds out, results in. It plays no game and touches no file."""
