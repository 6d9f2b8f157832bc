"""Short games for the tests of the rules."""

import json
import random

from croprl_league.config.tables import overlay
from croprl_league.games import load_game
from croprl_league.structs import structs

CROPS = ("CORN", "WHEAT", "CHICKPEA", "MATCHA", "QUINOA", "TURMERIC")
SEASONS = ("WINTER", "SPRING", "SUMMER", "MONSOON")


def rain(amount):
    return dict.fromkeys(SEASONS, amount)


# No luck, and round numbers in place of every value that may be tuned for balance. Left alone, each crop grows
# perfectly, spot stays at base, and every sale clears at spot.
CALM = {
    **dict.fromkeys(["weatherSigma", "weatherSigmaRealisation", "yieldSigma", "marketPriceSigma"], 0),
    **dict.fromkeys(["demandShockProbability", "hypeProbability", "inflationRate", "storageLoss"], 0),
    "weatherSeasonalBaselines": rain(1),
    "marketSeasonalMultipliers": [1] * 12,
    "initialSoilNitrogen": 1,
    "monthlyFixedCost": 200,
    "offSeasonMultiplier": 1,
    "clearingFloor": 0.25,
    "supplyCarryOver": 0,
    "cropParams": {
        crop: {"nitrogenImpact": 0, "minimumNitrogen": 0.2, "waterUtilised": 0.3, "irrigateAmount": 0.1}
        for crop in CROPS
    },
    "marketParams": {crop: {"I0": 100, "below_target": 0, "above_target": 0} for crop in CROPS},
}


class Match:
    """A game played by hand."""

    def __init__(self, players=1, seed=7, **settings):
        game = load_game("croprl")
        self.players = players
        self.episode = game.start(game.check_settings(settings), seed, players)

    def seen(self, seat=0):
        return structs(self.episode.observation(seat))

    @property
    def running(self):
        return "ACTIVE" in self.episode.statuses

    @property
    def scores(self):
        return [seat["reward"] for seat in self.episode.state()]

    def step(self, *actions, failures=None):
        """One step, in which seats without an action wait. Returns what seat 0 then sees."""
        self.episode.step([*actions, *["WAIT"] * (self.players - len(actions))], failures or {})
        return self.seen()

    def wait(self, months=1):
        for _ in range(months):
            self.episode.step(["WAIT"] * self.players, {})
        return self.seen()

    def grow(self, crop, months):
        """Every seat plants the crop and waits."""
        self.step(*[f"PLANT_{crop}"] * self.players)
        return self.wait(months)

    def play(self, bots):
        """Play to the end. Returns each step's observations, by seat, from the opening on."""
        history = [[self.seen(seat) for seat in range(self.players)]]
        while self.running:
            self.step(*(None if seen.done else bot(seen) for bot, seen in zip(bots, history[-1], strict=True)))
            history.append([self.seen(seat) for seat in range(self.players)])
        return history


def calm(players=1, **changes):
    tables = {key: overlay(CALM[key], changes.get(key, {})) for key in ("cropParams", "marketParams")}
    return Match(players, **CALM | changes | tables)


def erratic(name):
    """A bot that tries everything, now and then illegally. Its choices depend on its name and never on its seat."""

    def bot(seen):
        dice = random.Random(f"{name} {seen['current_step']}")
        return dice.choice([0, dice.randrange(16), *[dice.choice(seen["legal_actions"])] * 3])

    return bot


def idle(seen):
    return 0


def plain(value):
    """A copy through strict JSON, which raises for NaN, infinity and numpy values."""
    return json.loads(json.dumps(value, allow_nan=False))
