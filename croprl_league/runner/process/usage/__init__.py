"""What a bot's processes use: time, memory, threads and disk."""
