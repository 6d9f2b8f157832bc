"""What each of a decision's options was worth, on what the seat knew then."""

from collections.abc import Sequence

import numpy as np

from croprl_league.rl.review.compiled import playouts
from croprl_league.rl.review.compiled.playouts import FARMERS_CHOICE
from croprl_league.rl.review.compiled.records import UNDECIDED
from croprl_league.rl.review.decisions import Decision, Moves
from croprl_league.rl.review.styles import PLANNER, Style
from croprl_league.sim import names
from croprl_league.sim.state import FARM, Array

MONTHS = 12  # that a future is played for, after which the plan values what is left
_SET_WAYS = 0.4  # of the chance in a neighbour's choices that its fitted style has
_LAST_MONTHS = 5  # a plan is too coarse for the end of the game, so these are played too


def play_out(
    decision: Decision, options: Sequence[Moves], own_style: Style, samples: int, seed: int
) -> tuple[Array, int]:
    """(options, 2, samples / 2): the seat's score in each future. And what the farmer would have done.

    In the first half of the futures the seat goes on to plant by a plan, and in the second in its own style, among
    neighbours who keep closer to theirs.
    """
    seen, seat, rng = decision.seen, decision.seen.player, np.random.default_rng([seed, decision.step])
    table, (games, habits) = decision.beliefs.table, decision.beliefs.futures(samples, rng)
    habits["chance"][samples // 2 :] = _SET_WAYS
    own = habits[:, seat]
    own["chance"], own["weights"] = 0.0, np.repeat([PLANNER, own_style.weights], samples // 2, axis=0)
    left = table["end"][0] - seen.months_elapsed
    months = left if left <= MONTHS + _LAST_MONTHS else MONTHS
    dice = rng.gumbel(size=(samples, months, len(seen.farms), names.CROP_ROWS))
    moves = np.full((len(options), max(seen.slots_left, *map(len, options)) + 1), FARMERS_CHOICE)
    for row, option in zip(moves, options, strict=True):
        row[: len(option)] = option
    sowings = [UNDECIDED if option[0] == names.TAKE_LOAN else decision.sows for option in options]
    scores, scratch = np.empty((len(options), samples)), (games[:1].copy(), np.empty(len(options), FARM))
    usual = playouts.farmers_choice(games, seat, table, habits, dice)
    playouts.play_options(games, seat, moves, np.array(sowings), table, habits, dice, *scratch, scores)
    return scores.reshape(len(options), 2, -1), usual
