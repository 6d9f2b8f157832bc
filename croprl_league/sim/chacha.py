"""ChaCha20 (RFC 8439), on several blocks at once. Each is a column, so that vector instructions can do them."""

from croprl_league.sim.compiling import rule
from croprl_league.sim.state import BLOCKS, MONTHS_DRAWN, Array

WORD = 0xFFFFFFFF


@rule
def word(blocks: Array, index: int, column: int) -> int:
    return int(blocks[index, column]) & WORD  # the mask makes it a signed 64-bit integer under numba too


@rule
def fill_blocks(key: Array, counter: int, stream: int, blocks: Array) -> None:
    """Fill `blocks` (16, BLOCKS) for `key` (8,): MONTHS_DRAWN counters from this one, then the same in the next stream.

    A nonce is (stream, 0, 0).
    """
    blocks[:] = 0
    _add_input(key, counter, stream, blocks)
    for _ in range(10):
        for column in range(BLOCKS):
            _quarter_round(blocks, column, 0, 4, 8, 12)
            _quarter_round(blocks, column, 1, 5, 9, 13)
            _quarter_round(blocks, column, 2, 6, 10, 14)
            _quarter_round(blocks, column, 3, 7, 11, 15)
            _quarter_round(blocks, column, 0, 5, 10, 15)
            _quarter_round(blocks, column, 1, 6, 11, 12)
            _quarter_round(blocks, column, 2, 7, 8, 13)
            _quarter_round(blocks, column, 3, 4, 9, 14)
    _add_input(key, counter, stream, blocks)


@rule
def _add_input(key: Array, counter: int, stream: int, blocks: Array) -> None:
    for column in range(BLOCKS):
        _add(blocks, 0, column, 0x61707865)
        _add(blocks, 1, column, 0x3320646E)
        _add(blocks, 2, column, 0x79622D32)
        _add(blocks, 3, column, 0x6B206574)
        for index in range(8):
            _add(blocks, 4 + index, column, int(key[index]) & WORD)
        _add(blocks, 12, column, counter + column % MONTHS_DRAWN)
        _add(blocks, 13, column, stream + column // MONTHS_DRAWN)


@rule
def _quarter_round(blocks: Array, column: int, a: int, b: int, c: int, d: int) -> None:
    _mix(blocks, column, a, b, d, 16)
    _mix(blocks, column, c, d, b, 12)
    _mix(blocks, column, a, b, d, 8)
    _mix(blocks, column, c, d, b, 7)


@rule
def _mix(blocks: Array, column: int, total: int, added: int, turned: int, bits: int) -> None:
    _add(blocks, total, column, word(blocks, added, column))
    mixed = word(blocks, turned, column) ^ word(blocks, total, column)
    blocks[turned, column] = (mixed << bits | (mixed & WORD) >> 32 - bits) & WORD  # so masked, it is one rotation


@rule
def _add(blocks: Array, index: int, column: int, value: int) -> None:
    blocks[index, column] = (word(blocks, index, column) + value) & WORD
