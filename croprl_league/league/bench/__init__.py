"""The benchmark: one bot on a frozen suite of tasks."""
