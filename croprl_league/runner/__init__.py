"""From a bot file to a confined process, and from a match to a result and a replay. Knows no game's rules."""
