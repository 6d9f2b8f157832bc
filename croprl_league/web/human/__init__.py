"""A person in one seat of a game of CropRL, playing in the viewer."""

import os

HUMAN = "human"


def is_human(bot: object) -> bool:
    """Whether this BOT stands for a person. A path that exists as written wins."""
    return isinstance(bot, str) and bot.casefold() == HUMAN and not os.path.exists(bot)
