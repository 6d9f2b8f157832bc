"""Search: try each legal action in the same sampled futures, and take the one that earns most.

After the action, every seat follows the look-ahead's plain routine. So this bot improves on that routine by one step.
"""

from typing import Any

import numpy as np

from croprl_league.rl.lookahead import Futures

SAMPLES = 32
MONTHS = 12
POINTLESS = {9, 11}  # the routine never repays a loan, and reads no forum


def agent(obs: Any, config: Any) -> int:
    futures = Futures.from_observation(obs, config, SAMPLES, seed=obs.step * 8 + obs.player)
    habit = futures.routine_actions()[0, obs.player]
    options = [habit, *(action for action in obs.legal_actions if action != habit and action not in POINTLESS)]

    trials = futures.repeat(len(options))
    actions = trials.routine_actions()
    actions[:, obs.player] = np.repeat(options, SAMPLES)
    earned = trials.step(actions)[:, obs.player]
    earned += trials.roll(until_month=obs.months_elapsed + MONTHS)[:, obs.player]

    # Leave the routine only for a gain that is larger than its standard error.
    gains = earned.reshape(len(options), SAMPLES) - earned[:SAMPLES]
    sure_gains = gains.mean(axis=1) - gains.std(axis=1) / SAMPLES**0.5
    return int(options[np.argmax(sure_gains.round())])
