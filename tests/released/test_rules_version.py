"""Fails when the game's behaviour changes and RULES_VERSION does not."""

import hashlib
import json
import random
from pathlib import Path

import pytest

from croprl_league.games import load_game

# By rules version, as its release played. A new version adds its own entry, and an entry never changes.
FINGERPRINTS = json.loads(Path(__file__).with_name("rules.json").read_text("utf-8"))
CASES = {
    "standard": (4, {}),
    "glut": (8, {"marketClimate": "glut", "difficulty": "hard"}),
    "inverted": (2, {"marketClimate": "inverted", "difficulty": "easy"}),
    "scarcity": (3, {"marketClimate": "scarcity", "hypeProbability": 0.5, "initialCash": 10**6}),
    "random": (5, {"marketClimate": "random", "initialCash": 10**6, "initialSoilNitrogen": 0.2}),
    "cut short": (1, {"actionSlots": 16, "episodeSteps": 90}),
}


def fingerprint(players, settings):
    """Of all that bots see and score in three games of random play, to nine digits."""
    game, digest = load_game("croprl"), hashlib.sha256()
    for seed in range(3):
        chance, episode = random.Random(seed), game.start(game.check_settings(settings), seed, players)
        while "ACTIVE" in episode.statuses:
            seen = [episode.observation(seat) for seat in range(players)]
            choices = [[0, 0, 0, 99, *each["legal_actions"]] for each in seen]
            episode.step([each[int(chance.random() * len(each))] for each in choices], {})
            after = [episode.observation(seat) for seat in range(players)], [one["reward"] for one in episode.state()]
            rounded = json.loads(json.dumps(after), parse_float=lambda text: f"{round(float(text), 6):z.9g}")
            digest.update(json.dumps(rounded, sort_keys=True).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("case", CASES)
def test_the_rules_are_those_that_their_version_was_released_with(case):
    assert fingerprint(*CASES[case]) == FINGERPRINTS[load_game("croprl").version][case]
