"""Makes a version of the benchmark's suite."""
