"""Luck, as a function of the seed, the month and the crop alone.

Draws are words of ChaCha20 (RFC 8439), with the month as the block counter, so past draws tell nothing of later ones.
"""

import math

from croprl_league.sim.chacha import WORD, fill_blocks, word
from croprl_league.sim.compiling import rule, seldom
from croprl_league.sim.state import MONTHS_DRAWN, Game

KEY_STREAM, MONTH_STREAM, HARVEST_STREAM = range(3)
_NOTHING_DRAWN = -1

# Places in a block. Noise takes two words and gives two values: words 0 and 1 serve noise 0 and 1, and so on.
RAIN_NOISE = 0  # last month's rain, drawn as this month begins
FORECAST_NOISE = 1
PRICE_NOISE = 1  # + crop id
SHOCK_CHANCE, SHOCK_CROP, SHOCK_SIZE = 8, 9, 10
HYPE_CHANCE = 7  # + crop id, from 4


@rule
def seed_luck(game: Game, seed: int) -> None:
    """Key the game's luck by a one-way hash of the seed: the first half of a block under the seed itself."""
    game.key[:] = 0
    game.key[0], game.key[1] = seed & WORD, seed >> 32
    _fill(game, 0, KEY_STREAM)
    for index in range(8):
        game.key[index] = game.draws[index, 0]
    game.drawn_from = _NOTHING_DRAWN


@rule
def draw_month(game: Game, month: int) -> None:
    _draw(game, month, MONTH_STREAM)
    for place in range(0, len(game.noises), 2):
        game.noises[place], game.noises[place + 1] = _gaussians(game, place)


@rule
def _draw(game: Game, month: int, stream: int) -> None:
    """Turn to this block. Both streams are drawn for several months at once, which costs about as much as one block."""
    first = month - month % MONTHS_DRAWN
    if game.drawn_from != first:
        _fill(game, first, MONTH_STREAM)
        game.drawn_from = first
    game.block = month - first + MONTHS_DRAWN * (stream - MONTH_STREAM)


@seldom
def _fill(game: Game, counter: int, stream: int) -> None:
    fill_blocks(game.key, counter, stream, game.draws)


@rule
def uniform(game: Game, place: int) -> float:
    """A number in (0, 1) from the block drawn last."""
    return (word(game.draws, place, game.block) + 0.5) / (WORD + 1)


@rule
def noise(game: Game, place: int, sigma: float) -> float:
    """Gaussian noise from the month drawn last."""
    return sigma * float(game.noises[place])


@rule
def harvest_luck(game: Game, crop: int) -> float:
    _draw(game, game.month, HARVEST_STREAM)
    even, odd = _gaussians(game, crop & ~1)
    return max(0.0, 1.0 + game.rules.yield_sigma * (odd if crop & 1 else even))


@rule
def _gaussians(game: Game, place: int) -> tuple[float, float]:
    """Those of this place and the next in the block drawn last (Box-Muller), clamped to three sigmas."""
    radius = math.sqrt(-2.0 * math.log(uniform(game, place)))
    angle = 2.0 * math.pi * uniform(game, place + 1)
    return clip(radius * math.cos(angle), -3.0, 3.0), clip(radius * math.sin(angle), -3.0, 3.0)


@rule
def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
