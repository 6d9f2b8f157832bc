"""From a trained policy to a bot's file."""
