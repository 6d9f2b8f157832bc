"""The messages between a runner and a bot's process.

The runner is trusted, and sends msgpack: first a job, then an observation for each step.
The bot is not, and sends size-capped JSON after a header.
"""

import struct

HEADER = struct.Struct("<IBf")  # the body's length, its kind, and the seconds that the bot says it took

# Kinds of reply. A NOTE is a remark on the side; each of the others answers a request.
# COMPILED is not JSON: the runner never reads it, and only hands it to the same bot's later processes.
# NUMBER, the commonest action, has no body: it stands in place of the length.
ANSWER, UNREADABLE, RAISED, NOTE, COMPILED, NUMBER = range(6)

# Kinds of job. A survey or a rehearsal ends with a request of None, for what it has compiled.
PLAY, PROBE, SURVEY, REHEARSE = "play", "probe", "survey", "rehearse"

KAGGLE_FOLDER = "/kaggle_simulations/agent"
REFUSAL = "[sandbox] Refused "  # starts a line in a bot's log
