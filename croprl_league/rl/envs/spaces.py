"""One seat's Gymnasium spaces, and how the adapters for one game read an action."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete

from croprl_league.games.croprl.actions import read_action
from croprl_league.rl.compiled.layout import FEATURE_COUNT, LIMIT
from croprl_league.sim.names import ACTION_COUNT


def observation_space() -> Box:
    return Box(-LIMIT, LIMIT, (FEATURE_COUNT,), np.float32)


def masked_observation_space() -> Dict:
    return Dict(observation=observation_space(), action_mask=Box(0, 1, (ACTION_COUNT,), np.int8))


def action_space() -> Discrete:
    return Discrete(ACTION_COUNT)


def action_id(action: Any) -> int:
    """Whatever a bot may return, as an id."""
    return read_action(int(action) if type(action) is np.int64 else action).id
