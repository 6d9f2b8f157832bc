"""What the review compiles on top of the rules. Any edit in this folder recompiles all of it."""
