"""Reference games, played through the league's own episode."""

import random
from itertools import pairwise

import numpy as np

from croprl_league.config.resolve import check_settings
from croprl_league.games.croprl.episode import CropEpisode
from croprl_league.paths import BUNDLED
from croprl_league.structs import structs

EXAMPLES = BUNDLED / "examples"
RICH = {"initialCash": 10**6}  # so that random play lasts


def random_game(settings, seed, players, illegal=0.0):
    """Yields the episode and the actions that it is about to play, and at last the ended episode and None."""
    episode, dice = CropEpisode(check_settings(settings), seed, players), random.Random(seed)
    while "ACTIVE" in episode.statuses:
        options = [episode.observation(seat)["legal_actions"] or [0] for seat in range(players)]
        actions = [dice.randrange(-1, 17) if dice.random() < illegal else dice.choice(legal) for legal in options]
        if dice.random() < 0.2:
            actions = [0] * players
        yield episode, actions
        episode.step(actions, {})
    yield episode, None


def bot_arguments(episode, seat):
    return structs(episode.observation(seat)), structs(episode.configuration)


def game_at(step, settings=RICH, seed=5, players=4):
    return next(
        episode for episode, _ in random_game(settings, seed, players) if episode.observation(0)["step"] == step
    )


def random_layers(*widths, seed=0):
    rng = np.random.default_rng(seed)
    return [(rng.normal(size=(out, into)) / 4, rng.normal(size=out)) for into, out in pairwise(widths)]


def load_agent(path):
    scope = {}
    exec(path.read_text(encoding="utf-8"), scope)
    return scope["agent"]
