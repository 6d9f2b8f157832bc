"""What a bot may use. docs/running-bots.md lists these for players."""

MEGABYTE = 2**20

BOT_BYTES = 256 * MEGABYTE  # all its files, unpacked
BOT_FILES = 5000
MEMORY_BYTES = 2048 * MEGABYTE  # address space, on top of the libraries that it imports
SCRATCH_BYTES = 64 * MEGABYTE
SCRATCH_FILES = 1000
OPEN_FILES = 64
THREADS = 128
ACTION_BYTES = 64 * 1024  # as JSON
ACTION_DEPTH = 16
ACTION_CONTAINERS = 1000  # Kaggle's games keep every action, and 64 KB of small dicts a step would take gigabytes
LOG_BYTES = 64 * 1024  # kept for each game: the start and the end
