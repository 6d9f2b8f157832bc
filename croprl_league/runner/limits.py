"""What a bot may use. docs/running-bots.md lists these for players."""

MEGABYTE = 2**20

BOT_BYTES = 256 * MEGABYTE  # all its files, unpacked
BOT_FILES = 5000
MEMORY_BYTES = 2048 * MEGABYTE  # of all its processes together, on top of the libraries that it imports
SCRATCH_BYTES = 256 * MEGABYTE  # all that it writes
SCRATCH_FILES = 5000
OPEN_FILES = 256  # in each process
THREADS = 128  # and processes, together
COMPILED_BYTES = 8 * MEGABYTE  # of bytecode and numba's cache, kept from game to game
ACTION_BYTES = 64 * 1024  # as JSON
ACTION_DEPTH = 16
ACTION_CONTAINERS = 1000  # Kaggle's games keep every action, and 64 KB of small dicts a step would take gigabytes
NOTES_BYTES = 8 * MEGABYTE  # of text and messages in one game's notes
LOG_BYTES = 64 * 1024  # kept for each game: the start and the end
