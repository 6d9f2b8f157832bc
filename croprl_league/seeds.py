"""Episode seeds, and the one-way derivation of other numbers from them."""

import hashlib
import secrets

SEED_BITS = 53  # the most that survives JSON and JavaScript
MAX_SEED = 2**SEED_BITS - 1
FIRST_HELD_OUT = 2**SEED_BITS - 2**20  # seeds from here up are the benchmark's: none is ever drawn or derived


def draw_seed() -> int:
    return secrets.randbelow(FIRST_HELD_OUT)


def keyed_bytes(seed: int, purpose: str, count: int) -> bytes:
    """A stream of SHAKE-256 that reveals neither the seed nor any other purpose's stream."""
    return hashlib.shake_256(f"{purpose}:{seed}".encode()).digest(count)


def derive_seed(seed: int, purpose: str) -> int:
    return (int.from_bytes(keyed_bytes(seed, purpose, 8)) & MAX_SEED) % FIRST_HELD_OUT
