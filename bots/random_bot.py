"""Random: any legal action. The bottom of the ladder."""

import random
from typing import Any


def agent(obs: Any) -> int:
    # Seeded by what it sees, so that the same game always gets the same choices.
    dice = random.Random(f"{obs.step} {obs.player} {obs.market_price_crop_1}")
    return dice.choice(obs.legal_actions)
