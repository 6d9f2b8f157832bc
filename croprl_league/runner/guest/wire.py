"""The messages between a runner and a bot's process.

The runner is trusted, and sends msgpack after a length: first a job, then an observation for each step.
The bot is not, and sends size-capped JSON after a header.
"""

import struct

LENGTH = struct.Struct("<I")
HEADER = struct.Struct("<IBf")  # the body's length, its kind, and the seconds that the bot says it took

# Kinds of reply. A NOTE is a remark on the side; each of the others answers a request.
ANSWER, UNREADABLE, RAISED, NOTE = range(4)

# Kinds of job.
PLAY, PROBE, SURVEY = "play", "probe", "survey"
