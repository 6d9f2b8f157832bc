"""A lab: one folder that rates a growing pool of bots. It is the ladder of a hosted league, for one person."""
