"""Luck, as a function of the seed, the month and the crop alone.

Draws are words of ChaCha20 (RFC 8439), with the month as the block counter, so past draws tell nothing of later ones.
"""

import math

from croprl_league.sim.compiling import rule
from croprl_league.sim.state import Array, Game

WORD = 0xFFFFFFFF
KEY_STREAM, MONTH_STREAM, HARVEST_STREAM = range(3)

# Places in a block. Noise takes two words and gives two values: words 0 and 1 serve noise 0 and 1, and so on.
RAIN_NOISE = 0  # last month's rain, drawn as this month begins
FORECAST_NOISE = 1
PRICE_NOISE = 1  # + crop id
SHOCK_CHANCE, SHOCK_CROP, SHOCK_SIZE = 8, 9, 10
HYPE_CHANCE = 7  # + crop id, from 4


@rule
def rotate(word: int, bits: int) -> int:
    return ((word << bits) | ((word & WORD) >> (32 - bits))) & WORD  # so masked, it compiles to one instruction


@rule
def quarter_round(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    a = (a + b) & WORD
    d = rotate(d ^ a, 16)
    c = (c + d) & WORD
    b = rotate(b ^ c, 12)
    a = (a + b) & WORD
    d = rotate(d ^ a, 8)
    c = (c + d) & WORD
    return a, rotate(b ^ c, 7), c, d


@rule
def chacha_block(key: Array, counter: int, stream: int, out: Array) -> None:
    """Fill `out` (16,) with the block for `key` (8,), whose nonce is (stream, 0, 0)."""
    out[0], out[1], out[2], out[3] = 0x61707865, 0x3320646E, 0x79622D32, 0x6B206574
    for index in range(8):
        out[4 + index] = key[index]
    out[12], out[13], out[14], out[15] = counter, stream, 0, 0
    a0, a1, a2, a3 = word(out, 0), word(out, 1), word(out, 2), word(out, 3)
    b0, b1, b2, b3 = word(out, 4), word(out, 5), word(out, 6), word(out, 7)
    c0, c1, c2, c3 = word(out, 8), word(out, 9), word(out, 10), word(out, 11)
    d0, d1, d2, d3 = word(out, 12), word(out, 13), word(out, 14), word(out, 15)
    for _ in range(10):
        a0, b0, c0, d0 = quarter_round(a0, b0, c0, d0)
        a1, b1, c1, d1 = quarter_round(a1, b1, c1, d1)
        a2, b2, c2, d2 = quarter_round(a2, b2, c2, d2)
        a3, b3, c3, d3 = quarter_round(a3, b3, c3, d3)
        a0, b1, c2, d3 = quarter_round(a0, b1, c2, d3)
        a1, b2, c3, d0 = quarter_round(a1, b2, c3, d0)
        a2, b3, c0, d1 = quarter_round(a2, b3, c0, d1)
        a3, b0, c1, d2 = quarter_round(a3, b0, c1, d2)
    for index, mixed in enumerate((a0, a1, a2, a3, b0, b1, b2, b3, c0, c1, c2, c3, d0, d1, d2, d3)):
        out[index] = (word(out, index) + mixed) & WORD


@rule
def word(words: Array, index: int) -> int:
    return int(words[index]) & WORD  # the mask makes it a signed 64-bit integer under numba too


@rule
def seed_luck(game: Game, seed: int) -> None:
    """Key the game's luck by a one-way hash of the seed: the first half of a block under the seed itself."""
    game.key[:] = 0
    game.key[0], game.key[1] = seed & WORD, seed >> 32
    chacha_block(game.key, 0, KEY_STREAM, game.draws)
    for index in range(8):
        game.key[index] = game.draws[index]


@rule
def draw_month(game: Game, month: int) -> None:
    chacha_block(game.key, month, MONTH_STREAM, game.draws)


@rule
def uniform(game: Game, place: int) -> float:
    """A number in (0, 1) from the block drawn last."""
    return (word(game.draws, place) + 0.5) / (WORD + 1)


@rule
def noise(game: Game, place: int, sigma: float) -> float:
    """Gaussian noise from the block drawn last (Box-Muller), clamped to three sigmas."""
    pair = place & ~1
    radius = math.sqrt(-2.0 * math.log(uniform(game, pair)))
    angle = 2.0 * math.pi * uniform(game, pair + 1)
    return sigma * clip(radius * (math.sin(angle) if place & 1 else math.cos(angle)), -3.0, 3.0)


@rule
def harvest_luck(game: Game, crop: int) -> float:
    chacha_block(game.key, game.month, HARVEST_STREAM, game.draws)
    return max(0.0, 1.0 + noise(game, crop, game.rules.yield_sigma))


@rule
def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
