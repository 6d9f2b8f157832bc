"""What rl/ compiles on top of the rules. It is a folder of its own because any edit in it recompiles all of it."""
