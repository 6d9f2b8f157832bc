"""Signs of cheating, for the organiser to look into."""
