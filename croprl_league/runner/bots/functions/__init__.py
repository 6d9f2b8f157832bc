"""Makes a bot of a function or object that is alive in this process."""
