"""One seat's Gymnasium spaces."""

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete

from croprl_league.rl.compiled.layout import LIMIT, widths


def observation_space(forum: bool, seats: int = 1) -> Box:
    """For several seats, their vectors end to end."""
    return Box(-LIMIT, LIMIT, (seats * widths(forum)[0],), np.float32)


def masked_observation_space(forum: bool) -> Dict:
    return Dict(observation=observation_space(forum), action_mask=Box(0, 1, widths(forum)[1:], np.int8))


def action_space(forum: bool) -> Discrete:
    return Discrete(widths(forum)[1])
