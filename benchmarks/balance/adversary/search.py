"""Builds the adversaries, and searches their constants as `croprl tune` does, but in this process."""

from importlib.resources import files
from typing import NamedTuple

import numpy as np

from benchmarks.balance.games import GAME, Player, Scores, bot, from_source, play_rotated
from croprl_league.agents import load_agent
from croprl_league.league.tuning.search.rounds import Search
from croprl_league.league.tuning.space import Choice, Parameter, Range, Values

TRICKS: list[Parameter] = [
    Range("START", 0, 0, 54, whole=True),
    Choice("PLANTING", "in turn", ["in turn", "first", "last", "shadow"]),
    Choice("CLAIMS", "honest", ["honest", "none", "laundered", "withdrawn"]),
    Range("FRONT_RUN", 2.5, 0.7, 2.5, log=True),
    *(Choice(name, False, [False, True]) for name in ("DEAF", "BREAK_HYPE", "TINY_SALES")),
]
_RANGES = {
    "SPITE": (0, 2),
    "GOODWILL": (0, 4),
    "CLOSE": (0.1, 2),
    "LASTING_HARM": (0, 1.5),
    "LOYALTY": (0, 0.4),
    "FIRMNESS": (0, 1),
    "OPTION": (0.2, 1.2),
}


class Adversary(NamedTuple):
    source: str
    space: list[Parameter]

    def player(self, values: Values) -> Player:
        return from_source(self.source, **values)


def built_on(champion: bytes, *layers: str) -> Adversary:
    """One file: the champion's source, and then these layers. The champion's own constants are searched too."""
    texts = [files(__package__).joinpath(f"{layer}.py").read_text("utf-8") for layer in layers]
    joined = "\n\n".join(texts).replace("from bots import champion\n", "").replace("champion.", "")
    source = f"{champion.decode()}\n\n{joined}"
    constants = load_agent(source).namespace
    ranges = [Range(name, constants[name], *ends) for name, ends in _RANGES.items() if name in constants]
    return Adversary(source, [*TRICKS, *ranges])


ADVERSARIES = {
    "this champion's": built_on(GAME.bundled_bots()["champion"], "tricks"),
    "0.1.0's": built_on(GAME.released_bots()["champion"], "spite", "tricks"),
}


def against_champions(player: Player, seats: int, seed: int) -> Scores:
    """One game's scores, with the player's first. Every seat meets every climate as the seeds go up."""
    climate = GAME.climates[seed // seats % len(GAME.climates)]
    return np.array(play_rotated([player, *[bot("champion")] * (seats - 1)], seed, climate).scores)


def search(adversary: Adversary, seats: int, games: int, first_seed: int) -> Values:
    """The values that seem likeliest to take first place. Near misses count too, as they tell more than a bare loss."""

    def merit(values: Values, seed: int) -> float:
        scores = against_champions(adversary.player(values), seats, seed)
        return float(np.tanh((scores[0] - scores[1:].max()) / (0.1 * abs(scores.mean()))))

    tuner, seeds = Search(adversary.space, games, first_seed), iter(range(first_seed, first_seed + games))
    while played := tuner.ask():
        tables = zip(played.tables, seeds, strict=False)
        tuner.tell(played, [np.array([merit(values, seed) for values in table]) for table, seed in tables])
    return tuner.leader
