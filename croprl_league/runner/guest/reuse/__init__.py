"""What lets one process serve a bot's games one after another, with nothing passing between them."""
