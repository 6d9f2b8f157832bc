"""Who plays whom, where the games run, what is kept of them, and what they show. Knows no game's rules."""
