"""From a user's settings, through difficulty and climate, to one resolved configuration."""
