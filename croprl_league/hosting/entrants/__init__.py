"""Who takes part: teams, their tokens, and the bots that they submit."""
