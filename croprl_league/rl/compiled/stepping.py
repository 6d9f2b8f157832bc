"""Steps and observes a batch in one pass, while each game is in the processor's cache.

Shapes: `games` (n,); `months` (n, MONTH_FEATURES), the part of the vector that is kept from one month end to the next;
`chosen` (n, players); `seen` (n, watched, features) and `masks` (n, watched, actions), for the first seats; the others
(n, learners), for no more seats than those.
"""

import numpy as np

from croprl_league.rl.compiled.features import describe_climate, describe_month, describe_seat, describe_village
from croprl_league.rl.compiled.layout import AT, FEATURE_COUNT
from croprl_league.rl.compiled.prefetching import prefetch
from croprl_league.sim import actions, flow, money, names
from croprl_league.sim.compiling import kernel, rule
from croprl_league.sim.state import FARM, Array

MONTH_FEATURES, FARM_BYTES = AT.slots_left, FARM.itemsize
# For each 8 bits, a word with one of them in each byte.
SPREAD = np.array([sum((bits >> bit & 1) << 8 * bit for bit in range(8)) for bits in range(256)])


@rule
def write_mask(legal: int, mask: Array) -> None:
    """The compiler makes one store of each loop."""
    low, high, out = SPREAD[legal & 255], SPREAD[legal >> 8 & 255], mask.view(np.uint8)
    for byte in range(8):
        out[byte] = low >> 8 * byte & 255
    for byte in range(names.ACTION_COUNT - 8):
        out[8 + byte] = high >> 8 * byte & 255


@rule
def fetch_next(games: Array, index: int, part: int) -> None:
    unused = (names.MAX_FARMS - games[index].players) * FARM_BYTES
    prefetch(games, index + 1, games.itemsize - unused, part, 6)


@rule
def observe(games: Array, index: int, month: Array, is_stale: bool, seen: Array, masks: Array) -> None:
    game, first = games[index], seen[0]
    if is_stale:
        describe_month(game, month)
    for place in range(MONTH_FEATURES):
        first[place] = month[place]
    for place in range(MONTH_FEATURES, FEATURE_COUNT):
        first[place] = 0.0
    describe_village(game, first)
    fetch_next(games, index, 2)
    for seat in range(len(seen)):
        # A seat that is out may still wait, because a mask with nothing allowed breaks a masked softmax.
        write_mask(actions.legal_actions(game, game.farms[seat]) | 1 << names.WAIT, masks[seat])
    fetch_next(games, index, 3)
    for seat in range(1, len(seen)):
        out = seen[seat]
        for place in range(FEATURE_COUNT):
            out[place] = first[place]
    fetch_next(games, index, 4)
    for seat in range(len(seen)):
        describe_seat(game, seat, seen[seat])
    fetch_next(games, index, 5)


@kernel
def observe_games(games: Array, months: Array, which: Array, seen: Array, masks: Array) -> None:
    for index in which:
        describe_climate(games[index], months[index])
        observe(games, index, months[index], True, seen[index], masks[index])


@kernel
def advance_games(
    games: Array,
    months: Array,
    chosen: Array,
    seen: Array,
    masks: Array,
    rewards: Array,
    terminated: Array,
    truncated: Array,
    over: Array,
) -> None:
    """Play one step of each game, and note in `over` (n,) whether it has ended for all its learners."""
    for index in range(len(games)):
        game = games[index]
        fetch_next(games, index, 0)
        prefetch(seen, index, seen.strides[0], 0, 2)
        flow.step(game, chosen[index])
        fetch_next(games, index, 1)
        prefetch(seen, index, seen.strides[0], 1, 2)
        anyone_left = False
        for seat in range(rewards.shape[1]):
            playing = game.farms[seat].standing == names.PLAYING
            rewards[index, seat] = game.farms[seat].reward
            terminated[index, seat] = (game.ending == names.TERMINATED) | (not playing)
            truncated[index, seat] = (game.ending == names.TRUNCATED) & playing
            anyone_left |= playing
        over[index] = game.ending != names.RUNNING or not anyone_left
        is_stale = game.slot == 0 or game.ending != names.RUNNING
        observe(games, index, months[index], is_stale, seen[index], masks[index])


@kernel
def restart_games(games: Array, which: Array, template: Array, seeds: Array, curves: Array) -> None:
    """Open a copy of `template` (1,) in each place of `which` (k,), with its `seeds` (n,) and `curves` (n, crops)."""
    for index in which:
        games[index] = template[0]
        for crop in range(names.CROP_ROWS):
            games[index].curves[crop] = curves[index, crop]
        flow.open_game(games[index], int(seeds[index]))


@kernel
def score_games(games: Array, which: Array, scores: Array) -> None:
    """Fill `scores` (k, seats) for the first seats of the games in `which` (k,)."""
    for row, index in enumerate(which):
        for seat in range(scores.shape[1]):
            scores[row, seat] = money.score(games[index], games[index].farms[seat])
